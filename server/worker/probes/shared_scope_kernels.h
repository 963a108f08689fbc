/* What the shared-scope probe's host code and kernels share. */
#pragma once

#include <stdint.h>

enum {
    SCOPE_KERNEL_ARRAYS = 5, /* three static ones, then two extern ones */
    SCOPE_DYNAMIC_BYTES = 1024,
};

struct scope_output {
    struct {
        uint32_t address, bytes;
        uint32_t overwritten_bytes; /* by filling the arrays after it */
    } arrays[SCOPE_KERNEL_ARRAYS];
    uint32_t shared_least, shared_most; /* among the blocks; UINT32_MAX and 0 before the launch */
    uint32_t atomic_count, racy_count;  /* 0 before the launch */
};

/* Each takes a pointer to a struct scope_output. This one needs one thread and
 * SCOPE_DYNAMIC_BYTES. */
extern const void *const scope_arrays_kernel;
/* Every thread adds 1 to each counter. */
extern const void *const scope_counters_kernel;
