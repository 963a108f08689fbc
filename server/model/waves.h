/* How a grid runs on a whole GPU: in waves of as many blocks as are resident at once. */
#pragma once

#include "model/clusters.h"
#include "model/launch.h"

struct waves {
    int64_t blocks_at_once;
    struct cluster_room room; /* all 0 unless the launch is in clusters */
    /* The rest is 0 without a grid. */
    int64_t count;
    int64_t last_wave_blocks;
    int64_t idle_sms;     /* that a small grid never reaches, or that its clusters cannot use */
    bool leaves_sms_idle; /* the grid is too small to reach every SM that it could */
    /* The nearest other grids that fill every wave; 0 where there is none, or no need of one. */
    int64_t full_grid_below, full_grid_above;
};

/* The launch's own SM count, else the GPU's; 0 if neither is known. */
int64_t waves_sm_count(const struct gpu *gpu, const struct launch *launch);

/* A cluster of one block means nothing to a GPU without clusters. */
bool waves_are_clustered(const struct gpu *gpu, const struct launch *launch);

/* Requires an SM count, and blocks_per_sm > 0. */
struct waves waves_of(const struct gpu *gpu, const struct launch *launch, int blocks_per_sm);

/* Reshapes a grid that the architecture refuses into one that it takes, with at least as many
 * blocks if any grid has. */
void waves_fold_grid(const struct arch *arch, struct launch *launch);

/* Shrinks a cluster that the GPU refuses, and widens the grid to whole clusters. */
void waves_mend_cluster(const struct gpu *gpu, struct launch *launch);
