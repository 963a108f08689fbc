/* The bank conflicts of a kernel's accesses, and a fix of each kind for each array. */
#include "answer/conflicts_code.h"
#include "base/json_text.h"
#include "base/task.h"
#include "model/occupancy.h"

#include <stdio.h>

#define MAX_SUBSCRIPTS 200
#define MAX_SUBSCRIPT_TOKENS 100
/* Each fix is checked by reading everything again, so those readings count too. */
#define MAX_TOTAL_STEPS (3LL * TRACE_MAX_STEPS)

static const struct {
    const char *name, *key, *none_key;
    bool (*search)(const struct cure_case *problem, struct cure *best);
} kinds[] = {
    {"padding", "conflicts.padding", "conflicts.no_padding", cure_by_padding},
    {"swizzle", "conflicts.swizzle", "conflicts.no_swizzle", cure_by_swizzle},
};

static bool is_array_use(const struct layout_kernel *kernel, const struct token *at)
{
    bool is_array = false;

    for (size_t i = 0; i < kernel->count; i++) {
        if (kernel->variables[i].declared.name == at)
            return false;
        is_array |= token_equals(kernel->variables[i].declared.name, at);
    }
    return is_array;
}

/* NULL if the subscripts are very long, or go on to a member, whose place is not known. */
static json_t *subscript_text(const struct token *name)
{
    const struct token *at = name + 1;
    struct text text = {0};

    text_add_format(&text, "%.*s", name->size, name->start);
    for (int depth = 0;
         at->kind != TOKEN_END && at - name < MAX_SUBSCRIPT_TOKENS && (depth || token_is(at, "["));
         at++) {
        bool is_joined = token_among(at, "[ ] ) ,") || token_among(at - 1, "[ ( ~ !") ||
                         (token_is(at, "(") && at[-1].kind == TOKEN_NAME);

        depth += token_is(at, "[") - token_is(at, "]");
        text_add_format(&text, "%s%.*s", is_joined ? "" : " ",
                        (int)min_of(at->size, STUDY_MAX_AT_CHARACTERS), at->start);
    }
    if (at - name < MAX_SUBSCRIPT_TOKENS && text.size < STUDY_MAX_AT_CHARACTERS &&
        token_is(at - 1, "]") && !token_is(at, "."))
        return json_text_take_string(&text);
    text_free(&text);
    return NULL;
}

static void add_subscripts(const struct study *study, const struct layout_kernel *kernel,
                           json_t *list)
{
    json_t *seen = json_object();

    for (const struct token *at = kernel->start;
         at < kernel->end && at < study->tracer.source_end &&
         json_array_size(list) < MAX_SUBSCRIPTS;
         at++) {
        if (at->kind != TOKEN_NAME || !token_is(at + 1, "[") || !is_array_use(kernel, at) ||
            task_must_stop())
            continue;
        json_t *text = subscript_text(at);

        if (text && !json_object_get(seen, json_string_value(text))) {
            json_object_set_new(seen, json_string_value(text), json_true());
            json_array_append_new(
                list, json_pack("{s:O, s:o?, s:i}", "at", text, "kernel",
                                kernel->name ? json_stringn(kernel->name->start, kernel->name->size)
                                             : NULL,
                                "line", at->line));
        }
        json_decref(text);
    }
    json_decref(seen);
}

/* The accesses of the array that this access uses; none unless it is the first of them. */
static struct cure_case case_of(const struct study *study, size_t access)
{
    struct cure_case problem = {study->accesses[access].trace.array,
                                .banks = study->tracer.block.banks};

    for (size_t i = 0; i < study->count; i++) {
        if (study->accesses[i].trace.array != problem.array)
            continue;
        if (i < access)
            break;
        problem.traces[problem.count++] = &study->accesses[i].trace;
    }
    return problem;
}

static int blocks_per_sm(const struct study *study, const struct layout_kernel *kernel)
{
    const int64_t *dims = study->tracer.block.block_dims;
    struct launch launch = launch_of(dims[0] * dims[1] * dims[2], 0);

    launch.static_shared = min_of(kernel->static_bytes, INT32_MAX);
    launch.dynamic_shared = min_of(kernel->dynamic_bytes, INT32_MAX);
    launch.opt_in = true;
    return occupancy_of(&study->gpu, &launch).blocks_per_sm;
}

static json_t *cost_to_json(const struct study *study, const struct trace *before,
                            const struct trace *after)
{
    if (!study->has_gpu || before->kernel->dynamic_bytes < 0 || after->kernel->dynamic_bytes < 0)
        return json_null();
    return json_pack("{s:i, s:i}", "before", blocks_per_sm(study, before->kernel), "after",
                     blocks_per_sm(study, after->kernel));
}

/* Whether the rewritten request, read afresh, does just what the search foresaw. */
static bool is_borne_out(const struct cure_case *before, const struct cure_case *after,
                         const struct cure *cure)
{
    bool ok = before->count == after->count && cure_excess(after) == cure->excess;

    for (size_t i = 0; ok && i < before->count; i++)
        ok = before->traces[i]->status != TRACE_KNOWN || after->traces[i]->status == TRACE_KNOWN;
    return ok;
}

static void describe_fix(const struct language *language, const struct cure_case *after,
                         size_t kind, const struct cure *cure, const char *name, json_t *fix)
{
    struct text message = {0};
    bool is_known = true;

    for (size_t i = 0; i < after->count; i++)
        is_known = is_known && after->traces[i]->status == TRACE_KNOWN;
    language_say(language,
                 SENTENCE(kinds[kind].key, TEXT("array", name), NUMBER("row", cure->row),
                          NUMBER("padded", cure->row + cure->padding),
                          NUMBER("bytes", cure->extra_bytes), NUMBER("bits", cure->bits),
                          NUMBER("base", cure->base), NUMBER("shift", cure->shift)),
                 &message);
    language_say_next(language,
                      PHRASE(cure->excess ? "conflicts.best"
                             : is_known   ? "conflicts.cured"
                                          : "conflicts.partly"),
                      &message);
    if (after->array->is_dynamic)
        language_say_next(language, SENTENCE("conflicts.extern", NUMBER("n", cure->elements)),
                          &message);
    json_object_update_new(
        fix, json_pack("{s:s, s:s, s:I, s:b, s:o}", "kind", kinds[kind].name, "array", name,
                       "extra_bytes", (json_int_t)cure->extra_bytes, "complete",
                       is_known && !cure->excess, "message", json_text_take_string(&message)));
}

static void add_fix(const struct question *question, const struct study *study, size_t access,
                    size_t kind, json_t *fixes, struct text *message)
{
    const struct language *language = question->problem->language;
    struct cure_case before = case_of(study, access), after = {0};
    struct problem ignored = {language};
    struct cure cure;
    char name[TOKEN_TEXT_BYTES];
    bool is_found = kinds[kind].search(&before, &cure);

    snprintf(name, sizeof name, "%.*s", before.array->declared.name->size,
             before.array->declared.name->start);
    if (cure.excess)
        language_say_next(language, SENTENCE(kinds[kind].none_key, TEXT("array", name)), message);
    if (!is_found)
        return;
    json_t *fix = conflicts_code(study, question->input, before.array, &cure);
    struct study *again =
        fix ? study_read(&(struct question){json_object_get(fix, "request"),
                                            .devices = question->devices, .problem = &ignored})
            : NULL;

    if (again)
        after = case_of(again, access);
    if (again && is_borne_out(&before, &after, &cure)) {
        describe_fix(language, &after, kind, &cure, name, fix);
        json_object_set_new(fix, "blocks_per_sm",
                            cost_to_json(study, before.traces[0], after.traces[0]));
        json_object_set_new(fix, "accesses", study_accesses_to_json(language, again));
        json_array_append(fixes, fix);
    } else {
        language_say_next(language, SENTENCE("conflicts.unchecked", TEXT("array", name)), message);
    }
    study_free(again);
    json_decref(fix);
}

static void summarise(const struct language *language, const json_t *accesses, struct text *message)
{
    int conflicts = 0, open = 0;

    for (size_t i = 0; i < json_array_size(accesses); i++) {
        json_int_t ways = json_integer_value(json_object_get(json_array_get(accesses, i), "ways"));

        conflicts += ways > 1;
        open += ways == 0;
    }
    if (conflicts)
        language_say(language, SENTENCE("conflicts.found", NUMBER("n", conflicts)), message);
    if (open)
        language_say_next(language, SENTENCE("conflicts.open", NUMBER("n", open)), message);
    if (!conflicts && !open)
        language_say(language,
                     PHRASE(json_array_size(accesses) ? "conflicts.clear" : "conflicts.choose"),
                     message);
}

static bool present(const struct question *question, const struct study *study, struct text *out)
{
    size_t troubled[CURE_MAX_ACCESSES], count = 0;

    for (size_t i = 0; i < study->count; i++) {
        struct cure_case problem = case_of(study, i);

        if (cure_excess(&problem) > 0)
            troubled[count++] = i;
    }
    if ((int64_t)(count * COUNT_OF(kinds)) * (study->tracer.steps + (int64_t)study->text.size) >
        MAX_TOTAL_STEPS)
        return problem_in_field(question->problem, "accesses", "too_much",
                                PHRASE("conflicts.too_much"));
    json_t *accesses = study_accesses_to_json(question->problem->language, study);
    json_t *subscripts = json_array(), *fixes = json_array();
    struct text message = {0};

    for (size_t i = 0; i < study->layout->kernel_count; i++)
        add_subscripts(study, &study->layout->kernels[i], subscripts);
    summarise(question->problem->language, accesses, &message);
    for (size_t i = 0; i < count * COUNT_OF(kinds) && !task_must_stop(); i++)
        add_fix(question, study, troubled[i / COUNT_OF(kinds)], i % COUNT_OF(kinds), fixes,
                &message);
    json_text_format(out, "{'subscripts':%p,'accesses':%p,'fixes':%p,'message':%p}", subscripts,
                     accesses, fixes, json_text_take_string(&message));
    return true;
}

bool answer_conflicts(const struct question *question, struct text *out)
{
    struct study *study = study_read(question);
    bool is_answered = study && present(question, study, out);

    study_free(study);
    return is_answered;
}
