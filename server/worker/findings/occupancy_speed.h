/* What throughput at each occupancy says about how many warps an SM needs. */
#pragma once

#include "worker/findings/result.h"

enum {
    SPEED_DEPTHS = 4, /* 1, 2, 4 and 8 independent loads or chains to a thread */
    SPEED_MAX_POINTS = 8,
};

enum speed_work {
    SPEED_COPY,       /* in GB/s */
    SPEED_ARITHMETIC, /* in GFLOP/s */
    SPEED_WORK_COUNT,
};

struct occupancy_speed {
    int max_warps;
    int count;
    double warps[SPEED_MAX_POINTS]; /* per SM, ascending */
    double rates[SPEED_WORK_COUNT][SPEED_DEPTHS][SPEED_MAX_POINTS];
    double spread;       /* the widest among the repeats of any point */
    int unconfirmed;     /* points that may have run at another occupancy than they were meant to */
    bool copy_is_cached; /* too little memory was free to leave L2 behind */
};

void occupancy_speed_report(const struct occupancy_speed *speed, struct result *result);
