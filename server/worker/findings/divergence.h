/* What the times of split and whole warps say about branching. */
#pragma once

#include "worker/findings/result.h"

#define DIVERGENCE_PATHS 32

/* Index 0 is for one path. */
struct divergence_curve {
    double cycles[DIVERGENCE_PATHS];
    double spreads[DIVERGENCE_PATHS];
    double groups[DIVERGENCE_PATHS]; /* of lanes that ran together, in the average warp */
};

struct divergence {
    struct divergence_curve by_lane, by_warp;
};

void divergence_report(const struct divergence *divergence, struct result *result);
