#include "answer/conflicts_cautions.h"

#include "answer/conflicts_uses.h"
#include "base/json_text.h"

#include <stdio.h>

#define MAX_LINES 8
#define MAX_STATIC_BYTES (48 * KIB)

/* Whether checking the access checks all that the use does. */
static bool covers(const struct studied_access *access, const struct use *use)
{
    return study_is_at(access, use) && use->purpose.is_access &&
           (use->purpose.width ? access->trace.width >= use->purpose.width : access->as != NULL);
}

static void say_uncovered(const struct language *language, const struct use *use,
                          struct text *message)
{
    json_t *as = conflicts_width_to_json(use);

    language_say_next(language,
                      SENTENCE(!use->purpose.is_access ? "conflicts.pointer"
                               : json_is_string(as)    ? "conflicts.wider"
                                                       : "conflicts.address",
                               NUMBER("line", use->line),
                               TEXT("as", json_is_string(as) ? json_string_value(as) : "")),
                      message);
    json_decref(as);
}

void conflicts_caution_access(const struct language *language, const struct study *study,
                              const struct studied_access *access, struct text *message)
{
    const struct uses *uses = &study->tracer.uses;
    const struct use *uncovered = NULL, *namesake = NULL;
    bool is_covered = false;

    for (const struct use *use = uses->items + uses->count; use-- > uses->items;) {
        is_covered = is_covered || covers(access, use);
        if (study_is_at(access, use))
            uncovered = use;
        else if (span_equals(use->form.key, access->trace.written))
            namesake = use;
    }
    if (uncovered && !is_covered)
        say_uncovered(language, uncovered, message);
    if (namesake)
        language_say_next(language, SENTENCE("conflicts.namesake", NUMBER("line", namesake->line)),
                          message);
}

/* No cure moves the first element. Longer rows need no change where every subscript is written and
 * nothing is added to them. */
static bool must_change(const struct study *study, const struct use *use, const struct cure *cure)
{
    const struct form *form = &use->form;

    for (size_t i = 0; i < study->count; i++)
        if (covers(&study->accesses[i], use))
            return study->accesses[i].trace.status == TRACE_OUT_OF_BOUNDS;
    if (form_is_first(form) && !form->is_address && use->purpose.is_access && use->purpose.width)
        return false;
    return !cure->padding || form->subscripts < 2 ||
           form->subscripts < use->array->declared.dim_count || form->term_count ||
           !use->purpose.is_access ||
           (!use->purpose.width && (form->is_address || form->cast.start));
}

static void say_unlisted(const struct language *language, const struct study *study,
                         const struct variable *array, const struct cure *cure,
                         struct text *message)
{
    const struct uses *uses = &study->tracer.uses;
    int lines[MAX_LINES];
    size_t count = 0, total = 0;
    struct text list = {0};
    char number[16];

    for (const struct use *use = uses->items; use < uses->items + uses->count; use++) {
        if (use->array != array || !must_change(study, use, cure))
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

static bool shares_declaration(const struct layout_kernel *kernel, const struct variable *array)
{
    for (const struct variable *at = kernel->variables; at < kernel->variables + kernel->count;
         at++)
        if (at != array && at->declared.type_start == array->declared.type_start)
            return true;
    return false;
}

void conflicts_caution_fix(const struct language *language, const struct study *study,
                           const struct cure_case *after, const struct cure *cure,
                           struct text *message)
{
    const struct variable *array = after->array;
    const struct layout_kernel *kernel = after->traces[0]->kernel;
    int64_t listed_width = array->declared.element.size, total = kernel->static_bytes;
    bool grows = cure->padding && !array->is_dynamic;
    char name[TOKEN_TEXT_BYTES];

    for (size_t i = 0; i < after->count; i++)
        listed_width = max_of(listed_width, after->traces[i]->width);
    const struct {
        bool applies;
        const char *key;
        int64_t number;
    } cautions[] = {
        {grows && total > MAX_STATIC_BYTES, "conflicts.too_large", total},
        {after->width > listed_width, "conflicts.kept_aligned", after->width},
        {array->is_dynamic && !array->is_view, "conflicts.extern", cure->elements},
        {array->is_view, "conflicts.view", cure->elements},
        {grows && shares_declaration(kernel, array), "conflicts.declared_with"},
        {study->values.count || study->tracer.flow.range_count, "conflicts.for_values"},
    };

    token_copy(array->declared.name, name);
    for (size_t i = 0; i < COUNT_OF(cautions); i++)
        if (cautions[i].applies)
            language_say_next(
                language,
                SENTENCE(cautions[i].key, NUMBER("n", cautions[i].number), TEXT("array", name)),
                message);
    say_unlisted(language, study, array, cure, message);
}
