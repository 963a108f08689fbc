#include "answer/conflicts_uses.h"

#include "base/json_text.h"

#include <stdio.h>

#define MAX_SUBSCRIPTS 1000
#define MAX_SUBSCRIPT_TOKENS 100
#define MAX_LINES 8

static bool is_operand(const struct token *token)
{
    return token->kind != TOKEN_OTHER || token_among(token, ") ]");
}

static bool is_joined(const struct token *at)
{
    return token_among(at, "[ ] ) ,") || token_among(at - 1, "[ ( ~ !") ||
           (token_among(at, "( ++ --") && at[-1].kind == TOKEN_NAME) ||
           (token_is(at, ">") && token_is(at - 1, "-")) ||
           (token_among(at - 1, "- ++ --") && at->kind != TOKEN_OTHER && !is_operand(at - 2));
}

/* NULL if there are no subscripts or very long ones, or a member follows, whose place is unknown.
 */
static json_t *subscript_text(const struct use *use)
{
    struct text text = {0};

    if (!token_is(use->end - 1, "]") || token_is(use->end, ".") ||
        use->end - use->start > MAX_SUBSCRIPT_TOKENS)
        return NULL;
    for (const struct token *at = use->start; at < use->end; at++)
        text_add_format(&text, "%s%.*s", at == use->start || is_joined(at) ? "" : " ",
                        (int)min_of(at->size, STUDY_MAX_AT_CHARACTERS), at->start);
    if (text.size < STUDY_MAX_AT_CHARACTERS && !strpbrk(text_string(&text), "#;\\"))
        return json_text_take_string(&text);
    text_free(&text);
    return NULL;
}

/* The type that the use is cast to, if an access can have its width. */
static json_t *cast_text(const struct study *study, const struct use *use)
{
    const struct token *at = use->cast;
    struct c_type type = {0};

    if (at && !c_type_read(&at, &type))
        type = layout_find_type(study->layout, use->function, &(struct need){at, 1});
    return type.size != use->array->declared.element.size && banks_is_width(type.size)
               ? json_stringn(use->cast->start, use->cast->size)
               : json_null();
}

json_t *conflicts_subscripts_to_json(const struct study *study)
{
    const struct uses *uses = &study->tracer.uses;
    json_t *list = json_array(), *seen = json_object();

    for (const struct use *use = uses->items; use < uses->items + uses->count; use++) {
        const struct token *kernel = use->kernel->body.name;

        if (use > uses->items && use->kernel != use[-1].kernel)
            json_object_clear(seen);
        json_t *text = json_array_size(list) < MAX_SUBSCRIPTS ? subscript_text(use) : NULL;

        if (text && !json_object_get(seen, json_string_value(text))) {
            json_object_set_new(seen, json_string_value(text), json_true());
            json_array_append_new(
                list, json_pack("{s:O, s:o, s:o?, s:i}", "at", text, "as", cast_text(study, use),
                                "kernel", kernel ? json_stringn(kernel->start, kernel->size) : NULL,
                                "line", use->line));
        }
        json_decref(text);
    }
    json_decref(seen);
    return list;
}

static bool is_listed(const struct study *study, const struct use *use)
{
    for (const struct studied_access *at = study->accesses; at < study->accesses + study->count;
         at++)
        if (uses_match(use->start, use->end, at->trace.written, at->trace.written_end))
            return true;
    return false;
}

/* Longer rows need no change where every subscript is written and one element is taken. */
static bool survives_padding(const struct study *study, const struct use *use)
{
    int count = 0;

    for (const struct token *at = use->start + 1; at < use->end; at = token_skip_brackets(at))
        count++;
    return count > 1 && count == use->array->declared.dim_count && !use->cast &&
           (use->start == study->layout->tokens.items || !token_is(use->start - 1, "&"));
}

void conflicts_say_unlisted(const struct language *language, const struct study *study,
                            const struct variable *array, const struct cure *cure,
                            struct text *message)
{
    const struct uses *uses = &study->tracer.uses;
    int lines[MAX_LINES];
    size_t count = 0, total = 0;
    struct text list = {0};
    char number[16];

    for (const struct use *use = uses->items; use < uses->items + uses->count; use++) {
        if (use->array != array || is_listed(study, use) ||
            (cure->padding && survives_padding(study, use)))
            continue;
        total++;
        if (count < MAX_LINES && (!count || lines[count - 1] != use->line))
            lines[count++] = use->line;
    }
    for (size_t i = 0; i < count; i++) {
        snprintf(number, sizeof number, "%d", lines[i]);
        language_add_item(language, number, i, count, &list);
    }
    if (total)
        language_say_next(language,
                          SENTENCE("conflicts.unlisted", NUMBER("n", total), NUMBER("count", count),
                                   TEXT("lines", text_string(&list))),
                          message);
    text_free(&list);
}
