/* Where the kernels of a source use their shared arrays. */
#pragma once

#include "model/conflicts/purpose.h"

#define USES_MAX 8192

struct use {
    const struct layout_kernel *kernel;
    const struct function *function; /* the kernel's own, or one that it calls */
    const struct variable *array;
    struct form form;
    struct purpose purpose;
    int line;
};

struct uses {
    struct use items[USES_MAX];
    size_t count;
    bool is_cut;
};

/* Adds the kernel's uses, and leaves the flow with its views. */
void uses_find(struct uses *uses, struct flow *flow, const struct layout_kernel *kernel);

/* The use that a step of the flow stands for. */
struct use uses_at(struct flow *flow, const struct step *step);
