#include "report/tuning_text.h"

#include "base/json_text.h"
#include "report/members.h"

#include <stdio.h>

void tuning_group(json_t *groups, const char *name, const char *config, const char *file,
                  const char *code, json_t *member)
{
    struct text key = {0};

    text_add_format(&key, "%s\n%s\n%s\n%s", name ? name : "", config ? config : "",
                    file ? file : "", code ? code : "");
    if (!json_object_get(groups, text_string(&key)))
        json_object_set_new_nocheck(groups, text_string(&key), json_array());
    json_array_append_new(json_object_get(groups, text_string(&key)), member);
    text_free(&key);
}

bool tuning_is_timed(const json_t *variant)
{
    return value_at(variant, "time_ratio") && !value_at(variant, "failure");
}

void tuning_text_add_defines(struct text *out, const json_t *variant)
{
    const char *name, *between = "";
    json_t *value;

    json_object_foreach (value_at(variant, "defines"), name, value) {
        text_add_format(out, "%s%s=%s", between, name, string_of(value));
        between = " ";
    }
}

void tuning_text_add_ratio(struct text *out, const json_t *variant)
{
    if (!tuning_is_timed(variant))
        return;
    text_add_format(out, "%.2f×", number_at(variant, "time_ratio"));
    if (value_at(variant, "spread"))
        text_add_format(out, " ±%.1f%%", number_at(variant, "spread") * 100);
}

json_t *tuning_text_label(const struct language *language, const json_t *variant)
{
    const bool has_defines = json_object_size(value_at(variant, "defines")) > 0;
    struct text text = {0};

    if (value_at(variant, "register_cap")) {
        language_say(language,
                     SENTENCE("tuned.capped", NUMBER("cap", number_at(variant, "register_cap"))),
                     &text);
        text_add(&text, has_defines ? language_template(language, "join.items") : "");
    } else if (!has_defines) {
        text_add(&text, language_template(language, "tuned.shipped"));
    }
    tuning_text_add_defines(&text, variant);
    return json_text_take_string(&text);
}

json_t *tuning_text_failure(const struct language *language, const json_t *variant)
{
    char key[64];

    snprintf(key, sizeof key, "tuned.failure.%s", text_at(variant, "failure"));
    const char *text = language_template(language, key);

    return json_string(text ? text : text_at(variant, "failure"));
}

json_t *tuning_text_advice(const struct language *language, const json_t *variant, bool is_timed,
                           bool can_launch)
{
    if (!variant)
        return language_say_json(language, PHRASE("tuned.none"));
    if (!can_launch && !tuning_is_timed(variant))
        return language_say_json(language, PHRASE("tuned.cannot_launch"));
    if (!value_at(variant, "register_cap") && json_object_size(value_at(variant, "defines")) == 0)
        return language_say_json(language, PHRASE(is_timed ? "tuned.keep" : "tuned.keep_untimed"));
    json_t *label = tuning_text_label(language, variant);
    struct text ratio = {0};

    tuning_text_add_ratio(&ratio, variant);
    json_t *advice = language_say_json(
        language, SENTENCE(ratio.size ? "tuned.use" : "tuned.use_untimed",
                           TEXT("variant", string_of(label)), TEXT("ratio", text_string(&ratio))));

    text_free(&ratio);
    json_decref(label);
    return advice;
}
