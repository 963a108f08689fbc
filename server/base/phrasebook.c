#include "base/phrasebook.h"

#include "base/json_text.h"

json_t *phrasebook_values_to_json(const struct sentence *sentence)
{
    json_t *values = json_object();

    for (size_t i = 0; i < SENTENCE_MAX_VALUES && sentence->values[i].name; i++) {
        const struct sentence_value *value = &sentence->values[i];

        json_object_set_new(values, value->name,
                            value->text ? json_string(value->text) : json_real(value->number));
    }
    return values;
}

struct sentence phrasebook_sentence(const char *key, const json_t *values)
{
    struct sentence sentence = {key};
    size_t count = 0;
    const char *name;
    json_t *value;

    json_object_foreach ((json_t *)values, name, value) {
        if (count < SENTENCE_MAX_VALUES)
            sentence.values[count++] =
                (struct sentence_value){name, json_string_value(value), json_number_value(value)};
    }
    return sentence;
}

json_t *phrasebook_say(json_t *phrasebook, const struct sentence *sentences, size_t count)
{
    struct text text = {0};
    json_t *parts = json_array();

    for (size_t i = 0; i < count; i++) {
        language_say_next(language_english(), &sentences[i], &text);
        json_array_append_new(parts, json_pack("{s:s, s:o}", "key", sentences[i].key, "values",
                                               phrasebook_values_to_json(&sentences[i])));
    }
    json_object_set_new(phrasebook, text_string(&text), parts);
    return json_text_take_string(&text);
}

#define MAX_SENTENCES 16
#define KEY_BYTES 128 /* a value may be a key, which is longer than what it says */

static size_t size_of_texts(const json_t *part)
{
    size_t size = 0;
    const char *name;
    json_t *value;

    json_object_foreach (json_object_get(part, "values"), name, value)
        size += json_string_length(value);
    return size;
}

static void translate_string(const json_t *parts, const struct language *language, json_t *string)
{
    struct text text = {0};
    size_t said = 0;

    for (; said < json_array_size(parts); said++) {
        const json_t *part = json_array_get(parts, said);
        const char *key = json_string_value(json_object_get(part, "key"));

        /* An imported phrasebook must not turn a short text into a huge one. */
        if (!key || !language_template(language, key) || said == MAX_SENTENCES ||
            size_of_texts(part) > json_string_length(string) + KEY_BYTES)
            break;
        struct sentence sentence = phrasebook_sentence(key, json_object_get(part, "values"));
        language_say_next(language, &sentence, &text);
    }
    if (said > 0 && said == json_array_size(parts))
        json_string_set(string, text_string(&text));
    text_free(&text);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the document, which the JSON parser bounds.
void phrasebook_translate(const json_t *phrasebook, const struct language *language,
                          json_t *document)
{
    const char *name;
    json_t *child;

    if (language == language_english())
        return;
    if (json_is_string(document))
        translate_string(json_object_get(phrasebook, json_string_value(document)), language,
                         document);
    for (size_t i = 0; i < json_array_size(document); i++)
        phrasebook_translate(phrasebook, language, json_array_get(document, i));
    json_object_foreach (document, name, child)
        phrasebook_translate(phrasebook, language, child);
}
