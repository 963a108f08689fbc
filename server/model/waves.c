#include "model/waves.h"

int64_t waves_sm_count(const struct gpu *gpu, const struct launch *launch)
{
    return launch->sm_count == LAUNCH_UNSET ? gpu->sm_count : launch->sm_count;
}

bool waves_are_clustered(const struct gpu *gpu, const struct launch *launch)
{
    return launch->cluster > 0 && gpu->arch.max_cluster_size > 0;
}

struct waves waves_of(const struct gpu *gpu, const struct launch *launch, int blocks_per_sm)
{
    int64_t sm_count = waves_sm_count(gpu, launch), at_once = sm_count * blocks_per_sm;
    int64_t grid = launch->grid, longest = gpu->arch.max_grid_dims[0];
    struct waves waves = {at_once};

    if (waves_are_clustered(gpu, launch)) {
        waves.room = clusters_room(gpu, sm_count, launch->cluster, blocks_per_sm);
        waves.blocks_at_once = at_once = waves.room.clusters * launch->cluster;
    }
    if (grid == LAUNCH_UNSET)
        return waves;
    waves.count = div_ceil(grid, at_once);
    waves.last_wave_blocks = grid - (waves.count - 1) * at_once;
    int64_t reachable = waves.room.sms ? waves.room.sms : sm_count;

    waves.idle_sms = sm_count - min_of(grid, reachable);
    waves.leaves_sms_idle = grid < reachable;
    if (waves.last_wave_blocks == at_once)
        return waves;

    /* These are offered as one-dimensional grids, so they must launch as such. */
    int64_t below = grid - waves.last_wave_blocks;
    waves.full_grid_below = below <= longest ? below : 0;
    waves.full_grid_above = below <= longest - at_once ? below + at_once : 0;
    return waves;
}

void waves_fold_grid(const struct arch *arch, struct launch *launch)
{
    int64_t *dims = launch->grid_dims, blocks = 1;
    const int *limits = arch->max_grid_dims;
    bool fits = true;

    if (launch->grid == LAUNCH_UNSET)
        return;
    for (int axis = 0; axis < 3; axis++) {
        dims[axis] = max_of(dims[axis], 1);
        if (__builtin_mul_overflow(blocks, dims[axis], &blocks))
            blocks = INT64_MAX;
        fits = fits && dims[axis] <= limits[axis];
    }
    if (!fits) {
        dims[2] = min_of(div_ceil(blocks, (int64_t)limits[0] * limits[1]), limits[2]);
        dims[1] = min_of(div_ceil(blocks, dims[2] * limits[0]), limits[1]);
        dims[0] = min_of(div_ceil(blocks, dims[2] * dims[1]), INT64_MAX / (dims[2] * dims[1]));
        dims[0] = min_of(dims[0], limits[0]);
    }
    launch->grid = dims[0] * dims[1] * dims[2];
}

void waves_mend_cluster(const struct gpu *gpu, struct launch *launch)
{
    int64_t largest = clusters_largest_size(gpu, waves_sm_count(gpu, launch));
    int64_t *dims = launch->grid_dims;

    if (launch->cluster > largest)
        launch->cluster = min_of(largest, max_of(gpu->arch.max_cluster_size, 1));
    if (launch->cluster <= 1 || launch->grid == LAUNCH_UNSET || launch->grid % launch->cluster == 0)
        return;
    dims[0] = round_up(dims[0], launch->cluster);
    if (dims[0] > gpu->arch.max_grid_dims[0] || dims[0] > INT64_MAX / (dims[1] * dims[2]))
        dims[0] -= launch->cluster;
    launch->grid = dims[0] * dims[1] * dims[2];
}
