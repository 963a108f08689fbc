/* The addresses that an access such as tile[ty][tx] gives each thread of a kernel. */
#pragma once

#include "model/layout.h"
#include "model/pattern.h"

#define TRACE_MAX_NAMES 128
#define TRACE_MAX_WARPS 4096    /* over all accesses and the values of their loops */
#define TRACE_MAX_STEPS 4000000 /* tokens read */

enum trace_status {
    TRACE_KNOWN,
    TRACE_UNKNOWN,
    TRACE_MISALIGNED,
    TRACE_OUT_OF_BOUNDS
};

/* A value or a range that the user gave. */
struct trace_range {
    const char *name;
    int64_t first, last;
};

struct traced_warp {
    int number, lanes;
    int32_t offsets[WARP_SIZE]; /* in bytes, from the start of the array */
};

struct trace {
    const struct token *at; /* the array's name, then its subscripts; macros are expanded */
    const struct variable *array;
    const struct layout_kernel *kernel;
    int width;    /* in bytes */
    int matrices; /* of ldmatrix or stmatrix, else 0 */
    enum trace_status status;
    struct token cause; /* the name that makes it unknown */
    int thread;         /* the first that is misaligned or out of bounds */
    const struct traced_warp *warps;
    size_t count;
};

/* What the traces of one request share. Fill in the first five members and zero the rest. */
struct tracer {
    const struct layout *layout;
    const struct token *source_end; /* the accesses' tokens follow the source's */
    struct pattern block;
    const struct trace_range *ranges;
    size_t range_count;
    struct token needed[TRACE_MAX_NAMES]; /* names without a value */
    size_t needed_count;
    struct traced_warp warps[TRACE_MAX_WARPS];
    size_t warp_count;
    int64_t steps;
    struct remark error;
};

/* Fills in the trace from its status on. It is of no use if the tracer then has needed names. */
bool trace_run(struct tracer *tracer, struct trace *trace);

/* The token after the bracket that closes this one; the end of the tokens if none does. */
const struct token *trace_skip_brackets(const struct token *open);
