/* What the l1-reuse probe's host code and kernel share. */
#pragma once

#include <stdint.h>

enum {
    HOT_LINE_THREADS = 32,
    HOT_LINE_COUNT = 16, /* watched together, since some sets of a cache fill before others */
    HOT_LINE_ROUNDS = 48,
    HOT_LINE_FILL = 0x5a, /* every byte of the buffer */
};

struct hot_line_counts {
    uint32_t rounds; /* stops short at the first wrong value */
    uint32_t hot_misses, control_misses;
};

struct hot_line {
    const char *buffer; /* the hot lines, then the ring that the stream goes round */
    uint32_t ring_lines;
    uint32_t gap_lines;   /* between two uses of a hot line: the others, a control, the stream */
    uint32_t miss_cycles; /* a slower load counts as a miss */
    uint32_t zero;        /* which the compiler cannot know */
    struct hot_line_counts *counts;
};

/* Takes a struct hot_line. One block of HOT_LINE_THREADS. */
extern const void *const l1_reuse_kernel;
