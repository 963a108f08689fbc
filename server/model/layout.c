#include "model/layout.h"

#include "base/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct scan {
    struct parser parser;
    struct layout *layout;
    const struct token *kernel;
    int kernel_scope;
    const struct variable *last_dynamic, *last_in_kernel;
};

static int64_t dynamic_bytes(const struct parser *parser, const struct declaration *declared)
{
    char text[TOKEN_TEXT_BYTES];

    snprintf(text, sizeof text, "%.*s_count", declared->name->size, declared->name->start);
    const struct symbol *count =
        parser_find(parser, &(struct token){TOKEN_NAME, text, (int)strlen(text)});
    if (!count || count->kind != SYMBOL_CONSTANT || count->error.code || count->value < 0 ||
        count->value > INT32_MAX / declared->bytes)
        return LAYOUT_UNKNOWN;
    return count->value * declared->bytes;
}

static int64_t end_of(const struct variable *variable)
{
    return variable->offset < 0 || variable->bytes < 0 ? LAYOUT_UNKNOWN
                                                       : variable->offset + variable->bytes;
}

static void place_dynamic(struct scan *scan, struct variable *variable)
{
    struct layout *layout = scan->layout;
    const struct variable *last = scan->last_dynamic;
    int64_t start = 0;

    if (last && (!last->kernel || last->kernel == variable->kernel)) {
        variable->follows = last;
        start = end_of(last);
        layout->overlaps = true;
        warnings_add(&layout->warnings, &REMARK_EXTERN_OVERLAP, variable->declared.name);
    }
    variable->bytes = dynamic_bytes(&scan->parser, &variable->declared);
    variable->offset = start < 0 ? LAYOUT_UNKNOWN : round_up(start, variable->declared.alignment);
    variable->padding = variable->offset - start;
    bool is_known = layout->dynamic_bytes >= 0 && end_of(variable) >= 0;
    layout->dynamic_bytes =
        is_known ? max_of(layout->dynamic_bytes, end_of(variable)) : LAYOUT_UNKNOWN;
    scan->last_dynamic = variable;
}

static void place_static(struct layout *layout, struct variable *variable)
{
    variable->bytes = variable->declared.bytes;
    variable->offset = round_up(layout->static_bytes, variable->declared.alignment);
    variable->padding = variable->offset - layout->static_bytes;
    layout->padding_bytes += variable->padding;
    layout->static_bytes = end_of(variable);
    if (variable->declared.is_extern)
        warnings_add(&layout->warnings, &REMARK_EXTERN_WITH_SIZE, variable->declared.name);
}

static bool add_variable(struct parser *parser, const struct declaration *declared)
{
    struct scan *scan = parser->context;
    struct layout *layout = scan->layout;

    if (layout->count == LAYOUT_MAX_VARIABLES)
        return remark_set(&layout->error, &REMARK_TOO_MUCH, declared->name);
    struct variable *variable = &layout->variables[layout->count++];
    *variable =
        (struct variable){*declared, scan->kernel, declared->dim_count && !declared->dims[0]};
    variable->declared.alignment = max_of(declared->alignment, declared->element.alignment);
    if (variable->is_dynamic)
        place_dynamic(scan, variable);
    else
        place_static(layout, variable);
    if (scan->kernel && scan->last_in_kernel && scan->last_in_kernel->kernel != scan->kernel)
        warnings_add(&layout->warnings, &REMARK_SEVERAL_KERNELS, scan->kernel);
    if (scan->kernel)
        scan->last_in_kernel = variable;
    return true;
}

/* The first token from here on that is __shared__ or ends the statement. */
static const struct token *statement_stop(const struct token *at)
{
    while (at->kind != TOKEN_END && !token_among(at, "; { } __shared__"))
        at++;
    return at;
}

static void note_kernel(struct scan *scan, const struct token *at, const struct token *stop)
{
    while (at < stop && !token_is(at, "__global__"))
        at++;
    for (; at < stop; at++)
        if (at->kind == TOKEN_NAME && token_is(at + 1, "(") &&
            !token_among(at, "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__")) {
            scan->kernel = at;
            scan->kernel_scope = scan->parser.scope;
            return;
        }
}

/* Steps past a semicolon or a brace. */
static void cross(struct scan *scan, const struct token *stop)
{
    struct parser *parser = &scan->parser;

    parser->reader.at = stop + (stop->kind != TOKEN_END);
    if (token_is(stop, "{"))
        parser->scope++;
    else
        parser_return_to(parser, (int)max_of(0, parser->scope - token_is(stop, "}")));
    if (parser->scope <= scan->kernel_scope)
        scan->kernel = NULL;
}

/* Any statement may define a name, but only one with __shared__ in it has to be understood. */
static bool read_statement(struct scan *scan)
{
    struct parser *parser = &scan->parser;
    const struct token **at = &parser->reader.at;
    size_t count = scan->layout->count;

    if (token_accept(at, "template") && token_accept(at, "<"))
        parser_read_template(parser);
    const struct token *first = *at, *stop = statement_stop(first);
    if (parser_read_declaration(parser)) {
        parser_return_to(parser, parser->scope);
        return true;
    }
    if (token_is(stop, "__shared__") || scan->layout->count > count)
        return false;
    note_kernel(scan, first, stop);
    cross(scan, stop);
    return true;
}

static bool read_statements(struct scan *scan)
{
    struct parser *parser = &scan->parser;

    parser_start(parser, scan->layout->tokens.items, &scan->layout->error);
    parser->context = scan;
    parser->on_shared = add_variable;
    while (parser->reader.at->kind != TOKEN_END) {
        if (!read_statement(scan))
            return false;
        if (parser->is_full)
            return remark_set(&scan->layout->error, &REMARK_TOO_MUCH, parser->reader.at - 1);
    }
    return true;
}

struct layout *layout_read(const char *source, int capability, const struct givens *values)
{
    struct layout *layout = task_allocated(calloc(1, sizeof *layout));
    struct scan *scan = task_allocated(calloc(1, sizeof *scan));

    if (!layout || !scan) {
        free(layout);
        free(scan);
        return NULL;
    }
    scan->layout = layout;
    snprintf(layout->prelude, sizeof layout->prelude, "#define __CUDACC__ 1\n#%s __CUDA_ARCH__ %d",
             capability ? "define" : "undef", capability * 10);
    if (preprocess(layout->prelude, source, &layout->tokens, &layout->warnings, &layout->error) &&
        read_statements(scan))
        layout->error.code = NULL;
    free(scan);
    return layout;
}

void layout_free(struct layout *layout)
{
    if (layout)
        free(layout->tokens.items);
    free(layout);
}
