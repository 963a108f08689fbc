/* What a curve of load latency over working sets says about the memory hierarchy. */
#pragma once

#include "worker/findings/plateaus.h"
#include "worker/findings/result.h"

struct latency {
    double reported_l2_bytes;
    bool l1_caches_globals;
    double shared_cycles, shared_ns;
    double nearest_sm_cycles, farthest_sm_cycles; /* to L2, among the SMs that were tried */
    int count;
    double bytes[CURVE_MAX_POINTS]; /* ascending */
    double cycles[CURVE_MAX_POINTS];
    double ns[CURVE_MAX_POINTS];
};

/* A level that the curve does not show gets no figures, and makes the result inconclusive. */
void latency_report(const struct latency *latency, struct result *result);
