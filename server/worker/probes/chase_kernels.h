/* What the pointer chase's host code and kernels share. Each kernel takes one struct chase. */
#pragma once

#include <stdint.h>

enum {
    CHASE_LINE_BYTES = 128,
    CHASE_SEGMENTS = 8,
    CHASE_HOPS_PER_SEGMENT = 1024,
    CHASE_THREADS = 1024,
};

struct chase_timing {
    uint32_t claimed, blocks_seen; /* for choosing a block; zero before the launch */
    uint32_t segment_cycles[CHASE_SEGMENTS];
    uint64_t total_cycles, total_ns; /* over the same span, which gives the clock */
    uint32_t arrived;                /* 1 if the chase ended on the line that it should */
};

struct chase {
    char *buffer;
    uint32_t sm; /* the one to run on */
    uint32_t lines;
    uint32_t warm_lines; /* the end of the chain that the whole block reads first */
    uint32_t warm_hops;  /* then the untimed hops of the one thread */
    struct chase_timing *timing;
};

/* Links the lines into one scattered cycle. One thread per line. */
extern const void *const chase_link_kernel;
/* Warms and times the cycle. A block of CHASE_THREADS for each SM. */
extern const void *const chase_global_kernel;
/* Times a cycle in shared memory, and uses only `timing`. One thread. */
extern const void *const chase_shared_kernel;
