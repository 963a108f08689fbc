/* The kernel that stands in for the user's: it has the same footprint, and counts its own blocks.
 * There are too many footprints to compile ahead, so it is written as PTX when needed. */
#pragma once

#include "base/text.h"
#include "worker/findings/residency.h"

#define STAND_IN_ENTRY "stand_in"

/* SM ids have gaps, so there are many more slots than any GPU has SMs. A power of two. */
#define STAND_IN_SM_SLOTS RESIDENCY_MAX_SMS

struct stand_in_block {
    uint32_t finished;         /* not 0 once it has run */
    uint32_t sm, last_sm;      /* these differ if it was preempted and resumed on another SM */
    uint32_t start_ns, end_ns; /* the low half of the GPU's timer */
};

/* The kernel's arguments are a pointer to a zeroed tally and a uint32_t: how many cycles, at
 * least 1, each block stays. Its grid has one dimension. */
struct stand_in_tally {
    uint32_t resident[STAND_IN_SM_SLOTS]; /* back at 0 when the kernel ends */
    uint32_t peak[STAND_IN_SM_SLOTS];
    struct stand_in_block blocks[];
};

/* Appends a kernel with the launch's registers, barriers and static shared memory. The compiler
 * may settle on another register count, below 24 above all, so read the real one back. */
void stand_in_write(const struct launch *launch, struct text *ptx);
