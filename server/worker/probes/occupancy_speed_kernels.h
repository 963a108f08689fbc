/* What the occupancy-speed probe's host code and kernels share. Each takes one struct workload. */
#pragma once

#include <stdint.h>

enum {
    WORKLOAD_DEPTHS = 4,   /* 1, 2, 4 and 8 loads or chains to a thread */
    WORKLOAD_FMAS = 32768, /* of a thread, over all its chains */
    WORKLOAD_SM_SLOTS = 1024,
};

/* Zero before the launch. */
struct workload_counters {
    uint32_t most_blocks; /* that any SM held at once */
    uint32_t wrong_sum;   /* 1 if a chain ended on another value than it should */
    uint32_t live_blocks[WORKLOAD_SM_SLOTS];
};

struct workload {
    const uint64_t *source;
    uint64_t *target;
    uint32_t words; /* a multiple of what a block copies in one step */
    float one;      /* 1, which the compiler must not know */
    struct workload_counters *counters;
};

/* Kernel N keeps 2^N loads in flight in each thread. Any grid copies all the words. */
extern const void *const occupancy_speed_copy_kernels[WORKLOAD_DEPTHS];
/* Kernel N spreads each thread's multiply-adds over 2^N independent chains. */
extern const void *const occupancy_speed_fma_kernels[WORKLOAD_DEPTHS];
