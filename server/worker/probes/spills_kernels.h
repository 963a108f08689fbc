/* What the spills probe's host code and kernels share. Each kernel takes one struct spill_job. */
#pragma once

#include <stdint.h>

enum {
    SPILL_KERNELS = 9,
    SPILL_THREADS = 128,
    SPILL_KEYS = 1 << 16,  /* a table that fits in any L2 */
    SPILL_SM_SLOTS = 1024, /* SM ids have gaps */
};

/* Zero before the first launch. */
struct spill_counters {
    uint32_t checksum;    /* the same for any kernel and grid, given as many launches and tiles */
    uint32_t peak_blocks; /* the most that any SM held at once */
    uint32_t resident[SPILL_SM_SLOTS];
};

struct spill_job {
    uint32_t *next_keys; /* SPILL_KEYS of them */
    uint32_t tiles;      /* of SPILL_THREADS each, which the grid's blocks share out */
    struct spill_counters *counters;
};

struct spill_kernel {
    int cap;
    const void *function;
};

/* Fills next_keys. One thread per key. */
extern const void *const spills_link_kernel;
/* One body under rising register caps. The last has room for all of it. Blocks of SPILL_THREADS. */
extern const struct spill_kernel spills_kernels[SPILL_KERNELS];
