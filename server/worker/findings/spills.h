/* What one kernel's times under several register caps say about capping. */
#pragma once

#include "worker/findings/result.h"

#define SPILLS_CAPS 9

struct spills_timing {
    double us, spread;
    int warps_per_sm; /* as counted */
};

struct spills_cap {
    int limit, registers;
    int local_bytes;           /* per thread */
    struct spills_timing held; /* with no more warps than the loosest cap allows */
    struct spills_timing free; /* with as many as fit */
};

struct spills {
    struct spills_cap caps[SPILLS_CAPS]; /* from the tightest to the loosest */
};

void spills_report(const struct spills *spills, struct result *result);
