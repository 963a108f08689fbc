#include "model/trace.h"

#include "base/task.h"

#include <stdlib.h>

static const struct remark_kind REMARK_TOO_MUCH_WORK = {"too_much", "conflicts.too_much"};

/* What a name means in the kernel. */
struct binding {
    const struct token *name;
    const struct token *definition; /* what follows its = */
    struct c_type type;
    bool is_loop, is_changed, is_constant;
    bool is_mixed;           /* it has definitions that differ */
    bool is_computed;        /* one of them is more than a number */
    bool is_stepped_by_name; /* as in `at += step`, which may differ between threads */
    const struct trace_range *range;
    int64_t value; /* of a constant, or the present one of a range */
};

struct walk {
    struct tracer *tracer;
    struct trace *trace;
    const struct token *first, *end; /* the kernel */
    struct binding bindings[TRACE_MAX_NAMES];
    size_t count;
    int thread;
    bool uses_thread, lacks_value;
};

const struct token *trace_skip_brackets(const struct token *open)
{
    for (int depth = 0; open->kind != TOKEN_END;) {
        depth += token_among(open, "( [ {") - token_among(open, ") ] }");
        open++;
        if (depth <= 0)
            break;
    }
    return open;
}

static const struct token *expression_end(struct walk *walk, const struct token *start)
{
    const struct token *at = start;

    while (at->kind != TOKEN_END && !token_among(at, ", ; ) }"))
        at = trace_skip_brackets(at);
    walk->tracer->steps += at - start;
    return at;
}

static bool is_same_expression(struct walk *walk, const struct token *a, const struct token *b)
{
    const struct token *end = expression_end(walk, a);

    while (a < end && token_equals(a, b))
        a++, b++;
    return a == end && token_among(b, ", ; ) }");
}

/* Takes the type from the start of the statement that defines the name. */
static void read_definition(struct walk *walk, const struct token *name, struct binding *binding)
{
    const struct token *at = name;
    struct c_type type;

    while (at > walk->first && !token_among(at - 1, "; { } for"))
        at--;
    walk->tracer->steps += name - at;
    binding->is_loop |= at > walk->first && token_is(at - 1, "for");
    while (token_accept(&at, "( const constexpr static volatile register"))
        continue;
    if (c_type_read(&at, &type))
        binding->type = type;
    binding->is_computed |= name[2].kind != TOKEN_NUMBER || !token_among(name + 3, ", ;");
    if (binding->definition && !is_same_expression(walk, binding->definition, name + 2))
        binding->is_changed = binding->is_mixed = true;
    else
        binding->definition = name + 2;
}

static bool is_changed_at(const struct token *name)
{
    return token_among(name - 1, "++ --") || token_among(name + 1, "++ --") ||
           (token_among(name + 1, "+ - * / % & | ^ << >>") && token_is(name + 2, "="));
}

static bool has_work_left(const struct tracer *tracer)
{
    return tracer->steps <= TRACE_MAX_STEPS && !task_must_stop();
}

static struct binding *bind(struct walk *walk, const struct token *name)
{
    struct tracer *tracer = walk->tracer;

    for (size_t i = 0; i < walk->count; i++)
        if (token_equals(walk->bindings[i].name, name))
            return &walk->bindings[i];
    if (walk->count == TRACE_MAX_NAMES)
        return NULL;
    struct binding *binding = &walk->bindings[walk->count++];

    *binding = (struct binding){name};
    tracer->steps += (walk->end - walk->first) / 8;
    for (const struct token *at = walk->first + 1; at + 2 < walk->end; at++) {
        if (!token_equals(at, name) || token_is(at - 1, "."))
            continue;
        if (!has_work_left(tracer))
            return NULL;
        if (token_is(at + 1, "="))
            read_definition(walk, at, binding);
        if (is_changed_at(at)) {
            binding->is_changed = true;
            binding->is_stepped_by_name |= token_is(at + 2, "=") && at[3].kind != TOKEN_NUMBER;
        }
    }
    for (size_t i = 0; i < tracer->range_count; i++)
        if (token_is(name, tracer->ranges[i].name)) {
            binding->range = &tracer->ranges[i];
            binding->value = binding->range->first;
        }
    const struct symbol *symbol = layout_find(tracer->layout, walk->trace->kernel, name);
    if (symbol && symbol->kind == SYMBOL_CONSTANT && !binding->definition) {
        binding->is_constant = !binding->range;
        binding->value = binding->range ? binding->value : symbol->value;
        if (symbol->type.kind != C_OTHER)
            binding->type = symbol->type;
    }
    return binding;
}

static enum lookup give_up(struct walk *walk, const struct token *cause)
{
    walk->trace->status = TRACE_UNKNOWN;
    walk->trace->cause = *cause;
    return LOOKUP_FAILED;
}

/* The reading goes on with 1, so that every missing name is found at once. */
static int64_t given_value(struct walk *walk, const struct binding *binding)
{
    struct tracer *tracer = walk->tracer;
    size_t i = 0;

    if (binding->range || binding->is_constant)
        return binding->value;
    walk->lacks_value = true;
    while (i < tracer->needed_count && !token_equals(&tracer->needed[i], binding->name))
        i++;
    if (i == tracer->needed_count && i < TRACE_MAX_NAMES)
        tracer->needed[tracer->needed_count++] = *binding->name;
    return 1;
}

static bool read_counted(struct walk *walk, struct expression *reader, int64_t *value)
{
    const struct token *start = reader->at;
    bool ok = expression_read(reader, value);

    walk->tracer->steps += reader->at - start + 1;
    return ok;
}

/* A loop that starts at a different value in each thread keeps that start, and the given value is
 * added to it. Any other variable that differs between threads and changes cannot be followed. */
static enum lookup read_local(struct expression *reader, const struct binding *binding,
                              int64_t *value)
{
    struct walk *walk = reader->context;
    struct expression inner = *reader;
    bool used_thread = walk->uses_thread, varies = binding->is_loop || binding->is_changed;

    inner.at = binding->definition;
    inner.in_template = walk->uses_thread = false;
    if (!read_counted(walk, &inner, value))
        return walk->trace->status == TRACE_UNKNOWN || walk->lacks_value ||
                       !has_work_left(walk->tracer)
                   ? LOOKUP_FAILED
                   : give_up(walk, binding->name);
    if (!token_among(inner.at, ", ; )") || (binding->is_mixed && binding->is_computed) ||
        (varies && !binding->is_loop && (walk->uses_thread || binding->is_stepped_by_name)))
        return give_up(walk, binding->name);
    if (varies)
        *value = (int64_t)((walk->uses_thread ? (uint64_t)*value : 0) + given_value(walk, binding));
    walk->uses_thread |= used_thread;
    reader->type = inner.type;
    return LOOKUP_FOUND;
}

static enum lookup read_name(struct expression *reader, int64_t *value)
{
    struct walk *walk = reader->context;
    const struct token *name = reader->at, *after = name;
    struct c_type type;

    if (token_is(name + 1, "(") && c_type_read(&after, &type))
        return LOOKUP_UNKNOWN;
    if (token_among(name + 1, "[ (") || (token_is(name + 1, "-") && token_is(name + 2, ">")))
        return give_up(walk, name);
    const struct binding *binding = bind(walk, name);
    if (!binding || !has_work_left(walk->tracer)) {
        remark_set(reader->error, &REMARK_TOO_MUCH_WORK, name);
        return LOOKUP_FAILED;
    }
    if (binding->type.size && binding->type.kind == C_OTHER)
        return give_up(walk, name);
    if (binding->definition) {
        if (read_local(reader, binding, value) != LOOKUP_FOUND)
            return LOOKUP_FAILED;
    } else if (!binding->range && !binding->is_constant &&
               pattern_read_coordinate(&walk->tracer->block, walk->thread, reader, value)) {
        walk->uses_thread |= !token_among(name, "warpSize blockDim.x blockDim.y blockDim.z");
        return LOOKUP_FOUND;
    } else {
        *value = given_value(walk, binding);
        if (token_among(name, "blockIdx.x blockIdx.y blockIdx.z gridDim.x gridDim.y gridDim.z"))
            reader->type = C_UINT;
    }
    if (binding->type.size)
        expression_convert(reader, binding->type, value);
    reader->at++;
    return LOOKUP_FOUND;
}

static enum lookup read_type(struct expression *reader, bool or_object, struct c_type *type)
{
    const struct walk *walk = reader->context;

    if (c_type_read(&reader->at, type))
        return LOOKUP_FOUND;
    if (reader->at->kind != TOKEN_NAME || !token_among(reader->at + 1, ") >"))
        return LOOKUP_UNKNOWN;
    const struct symbol *symbol =
        layout_find(walk->tracer->layout, walk->trace->kernel, reader->at);
    if (!symbol || (symbol->kind != SYMBOL_TYPE && !or_object) || !symbol->type.size)
        return LOOKUP_UNKNOWN;
    *type = symbol->type;
    reader->at++;
    return LOOKUP_FOUND;
}

/* Subscripts that are left out count as 0, as in a pointer to a row. */
static bool read_offset(struct walk *walk, int32_t *offset)
{
    struct trace *trace = walk->trace;
    const struct declaration *array = &trace->array->declared;
    struct expression reader = {trace->at + 1, &walk->tracer->error, walk, read_name,
                                read_type,     .wraps = true};
    int64_t flat = 0, size = array->element.size;
    bool is_inside = true;

    for (int i = 0; i < array->dim_count; i++) {
        int64_t index = 0, dim = array->dims[i];
        int64_t span = i + 1 == array->dim_count ? div_ceil(trace->width, size) : 1;

        if (token_accept(&reader.at, "[") &&
            !(read_counted(walk, &reader, &index) && expression_expect(&reader, "]")))
            return false;
        if (!dim)
            dim = (trace->array->bytes > 0 ? trace->array->bytes : INT32_MAX) / array->bytes;
        is_inside = is_inside && index >= 0 && index <= dim - span;
        flat = is_inside ? flat * dim + index : 0;
    }
    *offset = (int32_t)(flat * size);
    if (!walk->lacks_value && (!is_inside || *offset % trace->width)) {
        trace->status = is_inside ? TRACE_MISALIGNED : TRACE_OUT_OF_BOUNDS;
        trace->thread = walk->thread;
    }
    return token_is(reader.at, ";") || expression_unexpected(&reader);
}

static bool trace_block(struct walk *walk)
{
    struct tracer *tracer = walk->tracer;
    struct trace *trace = walk->trace;
    const int64_t *dims = tracer->block.block_dims;
    int threads = (int)(dims[0] * dims[1] * dims[2]);

    for (int first = 0; first < threads; first += WARP_SIZE) {
        if (tracer->warp_count == TRACE_MAX_WARPS || !has_work_left(tracer))
            return remark_set(&tracer->error, &REMARK_TOO_MUCH_WORK, trace->at);
        struct traced_warp *warp = &tracer->warps[tracer->warp_count++];

        /* Eight lanes give the rows of each matrix, and the others' addresses are ignored. */
        warp->lanes =
            (int)min_of(threads - first, trace->matrices ? 8 * trace->matrices : WARP_SIZE);
        warp->number = first / WARP_SIZE;
        trace->count++;
        for (int lane = 0; lane < warp->lanes; lane++) {
            walk->thread = first + lane;
            if (!read_offset(walk, &warp->offsets[lane]))
                return walk->lacks_value || trace->status == TRACE_UNKNOWN;
            if (walk->lacks_value || trace->status != TRACE_KNOWN)
                return true;
        }
    }
    return true;
}

/* Counts through the ranges that the access uses. False after the last combination. */
static bool advance(struct walk *walk)
{
    for (struct binding *at = walk->bindings; at < walk->bindings + walk->count; at++) {
        if (!at->range)
            continue;
        if (at->value++ < at->range->last)
            return true;
        at->value = at->range->first;
    }
    return false;
}

bool trace_run(struct tracer *tracer, struct trace *trace)
{
    struct walk walk = {tracer, trace, trace->kernel->start, trace->kernel->end};
    size_t needed_before = tracer->needed_count;
    bool ok;

    if (walk.end > tracer->source_end)
        walk.end = tracer->source_end;
    trace->warps = &tracer->warps[tracer->warp_count];
    do
        ok = trace_block(&walk);
    while (ok && !walk.lacks_value && trace->status == TRACE_KNOWN && advance(&walk));
    if (trace->status != TRACE_KNOWN) {
        tracer->needed_count = needed_before;
        trace->count = 0;
    }
    return ok;
}
