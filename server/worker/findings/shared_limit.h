/* What the largest launches that CUDA accepted say about a block's shared memory. */
#pragma once

#include "worker/findings/result.h"

#define SHARED_LIMIT_BLOCK_SIZES 3

struct launch_limit {
    double bytes;
    const char *error, *description; /* CUDA's, for one byte more; NULL if nothing was refused */
};

struct shared_limit {
    double reported_default_bytes, reported_opt_in_bytes; /* 0 if unknown */
    double threads[SHARED_LIMIT_BLOCK_SIZES];             /* ascending from 1 */
    struct launch_limit plain[SHARED_LIMIT_BLOCK_SIZES], opt_in[SHARED_LIMIT_BLOCK_SIZES];
};

/* The errors' texts must outlive the result. */
void shared_limit_report(const struct shared_limit *limits, struct result *result);
