/* What the divergence probe's host code and kernel share. */
#pragma once

#include <stdint.h>

enum {
    SPLIT_LANES = 32,
    /* A warp for each path, which is also enough to keep an SM's arithmetic units busy. */
    SPLIT_THREADS = SPLIT_LANES * SPLIT_LANES,
    SPLIT_STEPS = 4096,
};

struct split_output {
    /* A thread starts from its lane, and each step of path P adds P + 1. */
    float values[SPLIT_THREADS];
    uint32_t active_masks[SPLIT_THREADS]; /* as seen inside the path */
};

/* A thread takes path threadIdx.x / threads_together % paths. */
struct split {
    uint32_t paths, threads_together;
    float one; /* a factor that the compiler cannot see through */
    struct split_output *output;
    uint32_t *cycles; /* until the whole block has finished */
};

/* Takes one struct split. One block of SPLIT_THREADS. */
extern const void *const divergence_kernel;
