/* What the shared-limit probe's host code and kernels share. */
#pragma once

#include <stdint.h>

struct limit_job {
    uint32_t from, to;     /* the bytes of dynamic shared memory to write and read back */
    uint32_t *bytes_right; /* gains those that kept their value */
};

/* The same code twice, so that one can opt in while the other keeps the default limit. Each takes
 * one struct limit_job, in one block. */
extern const void *const limit_default_kernel;
extern const void *const limit_opt_in_kernel;
