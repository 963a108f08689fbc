#include "answer/conflicts_study.h"

#include "answer/banks.h"
#include "answer/layout.h"
#include "answer/layout_code.h"
#include "base/fields.h"
#include "base/json_text.h"
#include "base/task.h"
#include "base/utf8.h"
#include "contract/pattern_json.h"
#include "contract/remark_json.h"

#include <stdio.h>
#include <stdlib.h>

#define MARK "__warpfit_access__"

static const struct {
    const char *name, *timed_as;
    int matrices;
} instructions[] = {
    {"ldmatrix.x1", "ldmatrix.x1", 1},
    {"ldmatrix.x2", "ldmatrix.x2", 2},
    {"ldmatrix.x4", "ldmatrix.x4", 4},
    {"ldmatrix", "ldmatrix.x4", 4},
    {"stmatrix.x1", "stmatrix.x1", 1},
    {"stmatrix.x2", "stmatrix.x2", 2},
    {"stmatrix.x4", "stmatrix.x4", 4},
    {"stmatrix", "stmatrix.x4", 4},
    {"cp.async", NULL, 0},
};

static bool parse_range(const char *text, struct trace_range *range)
{
    char *end = NULL;

    range->first = range->last = strtoll(text, &end, 10);
    if (end == text)
        return false;
    end += strspn(end, " ");
    if (text_starts_with(end, "..")) {
        text = end + 2;
        range->last = strtoll(text, &end, 10);
    }
    return end != text && !end[strspn(end, " ")];
}

static bool read_ranges(const json_t *input, struct study *study, struct problem *problem)
{
    const char *name;
    json_t *value;

    study->tracer.ranges = study->ranges;
    json_object_foreach (fields_get(input, "values"), name, value) {
        struct trace_range range = {name, json_integer_value(value), json_integer_value(value)};
        const char *text = json_string_value(value);
        bool is_read = text ? parse_range(text, &range) : json_is_integer(value);

        if (!is_read && !(text && strstr(text, "..")))
            continue;
        if (!is_read || range.first > range.last || range.first < INT32_MIN ||
            range.last > UINT32_MAX || study->tracer.range_count == MAX_GIVEN)
            return problem_invalid(problem, "values", value, PHRASE("conflicts.expected_range"));
        study->ranges[study->tracer.range_count++] = range;
    }
    return true;
}

/* A name, then nothing but subscripts, with nothing that would disturb the source before it. */
static bool is_subscripted(const char *text)
{
    struct tokens tokens = {0};
    struct remark error;
    bool ok = !strpbrk(text, "#;\\") && lexer_read(text, &tokens, &error);

    if (ok) {
        const struct token *at = tokens.items + token_is(tokens.items, "&");

        ok = at->kind == TOKEN_NAME && token_is(at + 1, "[");
        for (at += ok; token_is(at, "[");)
            at = trace_skip_brackets(at);
        ok = ok && at->kind == TOKEN_END && token_is(at - 1, "]");
    }
    free(tokens.items);
    return ok;
}

static bool read_accesses(const json_t *list, struct study *study, struct problem *problem)
{
    static const char *const names[] = {"at", "as"};

    if (list && (!json_is_array(list) || json_array_size(list) > CURE_MAX_ACCESSES))
        return problem_invalid(
            problem, "accesses", list,
            SENTENCE("conflicts.expected_accesses", NUMBER("max", CURE_MAX_ACCESSES)));
    text_add_format(&study->text, "%s\n\n", study->source);
    for (; study->count < json_array_size(list); study->count++) {
        const json_t *item = json_array_get(list, study->count);
        struct studied_access *access = &study->accesses[study->count];

        if (!fields_check(item, "accesses", names, COUNT_OF(names), problem) ||
            !fields_read_text(item, "at", STUDY_MAX_AT_CHARACTERS, &access->at, problem) ||
            !fields_read_text(item, "as", TOKEN_TEXT_BYTES, &access->as, problem))
            return false;
        if (!access->at)
            return problem_missing(problem, "at", PHRASE("conflicts.expected_at"));
        if (!is_subscripted(access->at))
            return problem_invalid(problem, "at", fields_get(item, "at"),
                                   PHRASE("conflicts.expected_at"));
        text_add_format(&study->text, MARK " %s\n;\n", access->at);
    }
    return !study->text.failed;
}

static bool read_input(const struct question *question, struct study *study)
{
    static const char *const names[] = {"source", "values", "threads", "kernel", "gpu", "accesses"};
    const json_t *input = question->input, *gpu = fields_get(input, "gpu");
    struct problem *problem = question->problem;
    struct pattern *block = &study->tracer.block;

    study->has_gpu = gpu != NULL;
    if (!fields_check(input, "conflicts", names, COUNT_OF(names), problem) ||
        (gpu && !gpu_from_json(gpu, question->devices, &study->gpu, problem)))
        return false;
    int64_t limit =
        gpu ? min_of(study->gpu.arch.max_threads_per_block, BANKS_MAX_THREADS) : BANKS_MAX_THREADS;

    *block = (struct pattern){.block_dims = {WARP_SIZE, 1, 1},
                              .banks = gpu ? study->gpu.arch.shared_banks : WARP_SIZE};
    return fields_read_text(input, "source", LAYOUT_MAX_SOURCE_CHARACTERS, &study->source,
                            problem) &&
           (study->source || problem_missing(problem, "source", PHRASE("expected.declarations"))) &&
           fields_read_text(input, "kernel", STUDY_MAX_AT_CHARACTERS, &study->kernel, problem) &&
           pattern_read_block(fields_get(input, "threads"), limit, block->block_dims, problem) &&
           layout_values_from_json(input, &study->values, problem) &&
           read_ranges(input, study, problem) &&
           read_accesses(fields_get(input, "accesses"), study, problem);
}

static bool is_named(const struct layout_kernel *kernel, const char *name)
{
    return !name || (kernel->name && token_is(kernel->name, name));
}

static bool find_array(const struct study *study, struct trace *trace, struct problem *problem)
{
    char name[TOKEN_TEXT_BYTES];

    snprintf(name, sizeof name, "%.*s", trace->at->size, trace->at->start);
    for (size_t k = 0; k < study->layout->kernel_count; k++) {
        const struct layout_kernel *kernel = &study->layout->kernels[k];

        for (size_t i = 0; is_named(kernel, study->kernel) && i < kernel->count; i++) {
            const struct declaration *declared = &kernel->variables[i].declared;

            if (!declared->dim_count || !declared->bytes ||
                !token_equals(declared->name, trace->at))
                continue;
            if (trace->array && trace->kernel != kernel && !study->kernel)
                return problem_in_field(
                    problem, "kernel", "missing_field",
                    SENTENCE("conflicts.which_kernel", TEXT("name", EXCERPT(name))));
            trace->array = trace->array ? trace->array : &kernel->variables[i];
            trace->kernel = trace->kernel ? trace->kernel : kernel;
        }
    }
    return trace->array ||
           problem_in_field(problem, "at", "invalid_field",
                            SENTENCE("conflicts.no_array", TEXT("name", EXCERPT(name))));
}

/* 0 unless the text is a type. */
static int64_t size_of_type(const struct study *study, const struct trace *trace, const char *text)
{
    struct tokens tokens = {0};
    struct remark error;
    struct c_type type = {0};

    if (lexer_read(text, &tokens, &error) && tokens.items->kind == TOKEN_NAME) {
        const struct token *at = tokens.items;
        const struct symbol *symbol = layout_find(study->layout, trace->kernel, at);

        if (!c_type_read(&at, &type) && symbol && symbol->kind == SYMBOL_TYPE) {
            type = symbol->type;
            at++;
        }
        type.size *= at->kind == TOKEN_END;
    }
    free(tokens.items);
    return type.size;
}

static bool read_width(const struct study *study, struct studied_access *access,
                       struct problem *problem)
{
    struct trace *trace = &access->trace;
    int64_t width =
        access->as ? size_of_type(study, trace, access->as) : trace->array->declared.element.size;

    for (size_t i = 0; access->as && i < COUNT_OF(instructions); i++)
        if (strcmp(access->as, instructions[i].name) == 0) {
            width = 16;
            trace->matrices = instructions[i].matrices;
            access->instruction = instructions[i].timed_as;
        }
    trace->width = (int)width;
    if (width >= 1 && width <= 16 && !(width & (width - 1)))
        return true;
    if (!access->as)
        return problem_missing(problem, "as", PHRASE("conflicts.expected_as"));
    json_t *value = json_string(access->as);

    problem_invalid(problem, "as", value, PHRASE("conflicts.expected_as"));
    json_decref(value);
    return false;
}

static bool refuse_needed(const struct tracer *tracer, struct problem *problem)
{
    struct text names = {0};
    char name[TOKEN_TEXT_BYTES];

    for (size_t i = 0; i < tracer->needed_count; i++) {
        snprintf(name, sizeof name, "%.*s", tracer->needed[i].size, tracer->needed[i].start);
        language_add_item(problem->language, name, i, tracer->needed_count, &names);
    }
    problem_in_field(problem, "values", "unknown_name",
                     SENTENCE("conflicts.needs", TEXT("names", text_string(&names))));
    for (size_t i = 0; i < tracer->needed_count; i++)
        problem_add_unknown(problem, tracer->needed[i].start, tracer->needed[i].size);
    text_free(&names);
    return false;
}

/* A place in an access is counted from that access's own start. */
static bool refuse_traced(struct study *study, const struct token *mark, struct problem *problem)
{
    struct remark *error = &study->tracer.error;
    bool is_in_access = error->at.line >= mark->line;

    if (is_in_access) {
        error->at.column -= error->at.line == mark->line ? (int)sizeof MARK : 0;
        error->at.line -= mark->line - 1;
    }
    return remark_refuse(error, is_in_access ? "at" : "source", 0, problem);
}

static const struct token *next_mark(const struct token *at)
{
    while (at->kind != TOKEN_END && !token_is(at, MARK))
        at++;
    return at;
}

static bool trace_accesses(struct study *study, struct problem *problem)
{
    const struct token *mark = next_mark(study->layout->tokens.items);

    study->tracer.layout = study->layout;
    study->tracer.source_end = mark;
    for (size_t i = 0; i < study->count; i++, mark = next_mark(mark + 1)) {
        struct studied_access *access = &study->accesses[i];

        if (mark->kind == TOKEN_END)
            return remark_refuse(
                &(struct remark){REMARK_UNFINISHED.code, REMARK_UNFINISHED.key, *mark}, "source", 0,
                problem);
        access->trace.at = mark + 1 + token_is(mark + 1, "&");
        if (!find_array(study, &access->trace, problem) || !read_width(study, access, problem))
            return false;
        if (!trace_run(&study->tracer, &access->trace))
            return refuse_traced(study, mark, problem);
    }
    return !study->tracer.needed_count || refuse_needed(&study->tracer, problem);
}

static bool read_source(const struct question *question, struct study *study)
{
    study->layout =
        layout_read(study->text.data, study->has_gpu ? study->gpu.capability : 0, &study->values);
    if (!study->layout)
        return false;
    if (study->layout->error.code)
        return layout_refuse(study->layout, question->problem);
    bool has_kernel = !study->kernel;

    for (size_t i = 0; i < study->layout->kernel_count; i++)
        has_kernel |= is_named(&study->layout->kernels[i], study->kernel);
    return has_kernel ||
           problem_invalid(question->problem, "kernel", fields_get(question->input, "kernel"),
                           PHRASE("conflicts.expected_kernel"));
}

struct study *study_read(const struct question *question)
{
    struct study *study = task_allocated(calloc(1, sizeof *study));

    if (study && read_input(question, study) && read_source(question, study) &&
        trace_accesses(study, question->problem))
        return study;
    study_free(study);
    return NULL;
}

void study_free(struct study *study)
{
    if (study) {
        layout_free(study->layout);
        text_free(&study->text);
    }
    free(study);
}

/* Puts the warp at its own place in the block, in units of the access's width. */
static struct warp_service serve(const struct trace *trace, const struct traced_warp *warp,
                                 struct access *access)
{
    access->threads = warp->number * WARP_SIZE + warp->lanes;
    for (int lane = 0; lane < warp->lanes; lane++)
        access->indices[warp->number * WARP_SIZE + lane] = warp->offsets[lane] / trace->width;
    return banks_serve(access, warp->number);
}

static json_t *probe_to_json(const struct studied_access *studied, const struct traced_warp *warp)
{
    struct text offsets = {0};

    for (int lane = 0; lane < warp->lanes; lane++)
        text_add_format(&offsets, "%s%d", lane ? "," : "", warp->offsets[lane]);
    return json_pack("{s:o, s:o}", "offsets", json_text_take_string(&offsets), "as",
                     studied->instruction ? json_string(studied->instruction)
                                          : json_sprintf("b%d", studied->trace.width));
}

static void add_worst_warp(const struct language *language, const struct pattern *block,
                           const struct studied_access *studied, struct text *out)
{
    const struct trace *trace = &studied->trace;
    const struct traced_warp *warp = trace->warps;
    struct access access = {block->banks, trace->width};
    struct warp_service worst = {0};

    for (size_t i = 0; i < trace->count; i++) {
        struct warp_service next = serve(trace, &trace->warps[i], &access);

        if (next.ways > worst.ways || (next.ways == worst.ways && next.passes > worst.passes)) {
            worst = next;
            warp = &trace->warps[i];
        }
    }
    serve(trace, warp, &access);
    json_text_format(out,
                     "'status':'known','ways':%d,'passes':%d,'ideal_passes':%d,'message':%p,'lanes'"
                     ":%p,'probe':%p}",
                     worst.ways, worst.passes, worst.ideal_passes,
                     banks_say_service(language, &worst),
                     banks_lanes_to_json(block, &access, &worst), probe_to_json(studied, warp));
}

static void add_unjudged(const struct language *language, const struct trace *trace,
                         struct text *out)
{
    static const struct {
        const char *name, *key;
    } statuses[] = {
        [TRACE_UNKNOWN] = {"unknown", "conflicts.unknown"},
        [TRACE_MISALIGNED] = {"misaligned", "conflicts.misaligned"},
        [TRACE_OUT_OF_BOUNDS] = {"out_of_bounds", "conflicts.out_of_bounds"},
    };
    char name[TOKEN_TEXT_BYTES];

    snprintf(name, sizeof name, "%.*s", trace->cause.size,
             trace->cause.size ? trace->cause.start : "");
    json_text_format(
        out,
        "'status':%s,'ways':null,'passes':null,'ideal_passes':null,'message':%p,'lanes':[],'probe':"
        "null}",
        statuses[trace->status].name,
        language_say_json(language, SENTENCE(statuses[trace->status].key, TEXT("name", name),
                                             NUMBER("thread", trace->thread),
                                             NUMBER("bytes", trace->width))));
}

json_t *study_accesses_to_json(const struct language *language, const struct study *study)
{
    struct text out = {0};

    text_add(&out, "[");
    for (const struct studied_access *at = study->accesses; at < study->accesses + study->count;
         at++) {
        json_text_format(json_text_item(&out), "{'at':%s,'as':%p,", at->at,
                         at->as ? json_string(at->as)
                                : layout_code_type(&at->trace.array->declared));
        if (at->trace.status == TRACE_KNOWN)
            add_worst_warp(language, &study->tracer.block, at, &out);
        else
            add_unjudged(language, &at->trace, &out);
    }
    text_add(&out, "]");
    return json_text_take_value(&out);
}
