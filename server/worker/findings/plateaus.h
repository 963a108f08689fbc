/* Finds the flat stretches of a measurement taken over growing working sets. */
#pragma once

#include "worker/findings/statistics.h"

/* A cache still hits often in a set that has outgrown it, so its size is read early in the step. */
#define PLATEAU_EDGE_SHARE 0.2

enum {
    CURVE_MAX_POINTS = STATISTICS_MAX_SAMPLES,
    CURVE_MAX_PLATEAUS = 8,
};

/* Sizes ascend, not always evenly. All numbers are positive. */
struct curve {
    int count;
    const double *bytes;
    const double *values;
};

struct plateau {
    int first, last; /* indices into the curve, inclusive */
    double value;    /* the median */
    double spread;   /* as statistics_spread */
    /* Where the curve has gone a fifth of the way to the next plateau; 0 for the last one. */
    double edge_bytes;
};

/* Returns how many plateaus it wrote, smallest working sets first. The curve may rise or fall,
 * and a lone spike does not split a plateau. */
int plateaus_find(const struct curve *curve, struct plateau plateaus[CURVE_MAX_PLATEAUS]);
