/* Names the plateaus of a curve over working sets after the levels of the memory hierarchy. */
#pragma once

#include <stdbool.h>

#include "worker/findings/plateaus.h"

/* A working set of this many times the size of L2 finds nothing of itself left there. */
#define MEMORY_L2_EXHAUSTED 4

/* A large L2 is split, and shows two plateaus: the SM's own part, then the whole of it. */
enum memory_level {
    LEVEL_L1,
    LEVEL_L2,
    LEVEL_L2_FAR,
    LEVEL_DRAM,
    LEVEL_COUNT,
};

struct memory_levels {
    bool found[LEVEL_COUNT];
    struct plateau plateau[LEVEL_COUNT];
};

/* The L2 size that the device reports only decides which name a plateau gets. */
struct memory_levels memory_levels_find(const struct curve *curve, double reported_l2_bytes);
