/* Times one thread's dependent loads round a scattered cycle of pointers. */
#pragma once

#include "worker/probe.h"
#include "worker/probes/chase_kernels.h"

#define CHASE_MIN_BYTES (4 * KIB)
/* This share of L2 is beyond any L1 and within the near part of a split L2. */
#define CHASE_NEAR_SHARE_OF_L2 0.25

/* The time of one load, and the working set rounded down to whole lines. */
struct chase_point {
    double bytes, cycles, ns;
};

/* The chase needs its buffer, which must hold `bytes`, its timing and its SM. */
bool chase_time_global(const struct probe *probe, struct chase chase, double bytes,
                       struct chase_point *point);

/* The chase needs only its timing. */
bool chase_time_shared(const struct probe *probe, struct chase chase, struct chase_point *point);

/* Sets a kernel's preferred carveout, in percent. Does nothing on a GPU that has none. */
bool chase_prefer_carveout(const struct probe *probe, const void *kernel, int percent);
