/* The residency probe's kernel: it takes the same resources as the user's, and counts its blocks.
 * There are too many combinations to compile ahead, so it is written as PTX when needed. */
#pragma once

#include "base/text.h"
#include "worker/findings/residency.h"

#define RESIDENCY_KERNEL_ENTRY "residency"

/* SM ids have gaps, so there are many more slots than any GPU has SMs. A power of two. */
#define RESIDENCY_KERNEL_SM_SLOTS RESIDENCY_MAX_SMS

struct residency_block {
    uint32_t finished;         /* not 0 once it has run */
    uint32_t sm, last_sm;      /* these differ if it was preempted and resumed on another SM */
    uint32_t start_ns, end_ns; /* the low half of the GPU's timer */
};

/* The kernel's arguments are a pointer to zeroed counters and a uint32_t: how many cycles, at
 * least 1, each block stays. Its grid has one dimension. */
struct residency_counters {
    uint32_t resident[RESIDENCY_KERNEL_SM_SLOTS]; /* back at 0 when the kernel ends */
    uint32_t peak[RESIDENCY_KERNEL_SM_SLOTS];
    struct residency_block blocks[];
};

/* Appends a kernel with the launch's registers, barriers and static shared memory. The compiler
 * may settle on another register count, below 24 above all, so read the real one back. */
void residency_kernel_write(const struct launch *launch, struct text *ptx);
