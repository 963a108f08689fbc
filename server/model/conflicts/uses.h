/* Where the kernels of a source use their shared arrays. */
#pragma once

#include "model/conflicts/flow.h"

#define USES_MAX 8192

struct use {
    const struct layout_kernel *kernel;
    const struct function *function; /* the kernel's own, or the one that declares the array */
    const struct variable *array;
    const struct token *start, *end; /* the array's name and any subscripts */
    const struct token *cast;        /* the type that it is accessed as, or NULL */
    int line;
};

struct uses {
    struct use items[USES_MAX];
    size_t count;
    bool is_cut;
};

/* Adds the kernel's uses, and leaves the flow with its views. */
void uses_find(struct uses *uses, struct flow *flow, const struct layout_kernel *kernel);

/* Whether the two runs of tokens are the same. */
bool uses_match(const struct token *start, const struct token *end, const struct token *other,
                const struct token *other_end);
