/* Draws when each block of a launch ran on its SM, which shows the waves. */
#pragma once

#include "worker/findings/result.h"

enum {
    TIMELINE_MAX_WAVES = 16, /* of a grid that is followed */
    TIMELINE_MAX_ROWS = 160,
    TIMELINE_MAX_SPANS = 1500,
};

struct timeline_block {
    int sm;
    double start_us, end_us; /* from any common origin */
};

struct timeline {
    int64_t grid; /* that was asked for; negative if none was */
    int sm_count, blocks_per_sm;
    size_t count;
    struct timeline_block *blocks; /* the caller's; NULL if there is no timeline */
    const char *error;             /* why its launch failed, as a constant; NULL if it did not */
    int cluster, clusters_at_once; /* 0 unless the launch is in clusters */
};

/* How many blocks to launch: the grid if it is small enough, else two and a half waves. */
size_t timeline_blocks_to_launch(const struct timeline *timeline);

/* Adds a plot and two sentences, or without blocks only the error, if any. Reorders the blocks. */
void timeline_report(const struct timeline *timeline, struct result *result);
