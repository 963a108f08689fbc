/* Measures L1's size at each carveout, then how long it keeps a hot line under a stream. */
#include "worker/findings/l1_reuse.h"
#include "worker/findings/plateaus.h"
#include "worker/probes/chase.h"
#include "worker/probes/l1_reuse_kernels.h"

#include <math.h>

/* Many times any L1, so a line is long gone when the stream comes round to it again. */
#define BUFFER_BYTES (16 * MIB)
#define MAX_SEARCH_BYTES (2 * MIB)
#define GAPS_PER_L1_SIZE 8

/* In whole KiB, and too large for L1. */
static int64_t search_limit(const struct probe *probe)
{
    double bytes = (double)probe_device_number(probe, "l2_bytes") * CHASE_NEAR_SHARE_OF_L2;

    return round_up((int64_t)fmax(fmin(bytes, MAX_SEARCH_BYTES), CHASE_MIN_BYTES), KIB);
}

static bool time_levels(const struct probe *probe, const struct chase *chase,
                        struct l1_reuse *reuse)
{
    struct chase_point hit = {0}, miss = {0};
    bool ok = chase_prefer_carveout(probe, chase_global_kernel, cudaSharedmemCarveoutMaxL1) &&
              chase_time_global(probe, *chase, CHASE_MIN_BYTES, &hit) &&
              chase_time_global(probe, *chase, (double)search_limit(probe), &miss);

    reuse->hit_cycles = hit.cycles;
    reuse->miss_cycles = miss.cycles;
    return ok;
}

/* Bisects for the edge that the latency probe reads off its curve. */
static bool find_size(const struct probe *probe, const struct chase *chase,
                      const struct l1_reuse *reuse, double *bytes)
{
    double edge = reuse->hit_cycles + PLATEAU_EDGE_SHARE * (reuse->miss_cycles - reuse->hit_cycles);
    int64_t fits = CHASE_MIN_BYTES, overflows = search_limit(probe);

    while (overflows - fits > KIB) {
        int64_t middle = round_up((fits + overflows) / 2, KIB);
        struct chase_point point = {0};

        if (!chase_time_global(probe, *chase, (double)middle, &point))
            return false;
        if (point.cycles <= edge)
            fits = middle;
        else
            overflows = middle;
    }
    *bytes = (double)fits;
    return true;
}

/* The driver rounds a carveout up to the next capacity, so each percentage is rounded down. */
static bool find_sizes(const struct probe *probe, const struct chase *chase, struct l1_reuse *reuse)
{
    const struct arch *arch = &probe->gpu->arch;
    int options[MAX_SHARED_OPTIONS + 1] = {0};

    reuse->carveouts = arch->has_carveout ? arch_shared_options(arch, options) : 1;
    for (int i = 0; i < reuse->carveouts; i++) {
        int percent = 100 * options[i] / arch->shared_per_sm_max;

        reuse->carveout_percent[i] = percent;
        reuse->shared_bytes[i] = options[i];
        if (!chase_prefer_carveout(probe, chase_global_kernel, percent) ||
            !find_size(probe, chase, reuse, &reuse->l1_bytes[i]))
            return false;
        probe_progress(probe, 0.5 * (i + 1) / reuse->carveouts);
    }
    return true;
}

static bool count_misses(const struct probe *probe, struct hot_line job, int gap,
                         struct l1_reuse *reuse)
{
    job.gap_lines = (uint32_t)fmax(
        HOT_LINE_COUNT, ceil(gap * reuse->l1_bytes[0] / GAPS_PER_L1_SIZE / CHASE_LINE_BYTES));
    reuse->gap_bytes[gap] = (double)job.gap_lines * CHASE_LINE_BYTES;
    for (int batch = 0; batch < L1_REUSE_BATCHES; batch++) {
        struct hot_line_counts counts;

        if (!probe_launch(probe, l1_reuse_kernel, 1, HOT_LINE_THREADS, &job) ||
            !probe_fetch(probe, &counts, job.counts, sizeof counts))
            return false;
        if (counts.rounds != HOT_LINE_ROUNDS)
            return probe_fail_check(probe);
        reuse->hot_misses[batch][gap] =
            (double)counts.hot_misses / HOT_LINE_ROUNDS / HOT_LINE_COUNT;
        reuse->control_misses[gap] +=
            (double)counts.control_misses / HOT_LINE_ROUNDS / L1_REUSE_BATCHES;
    }
    return true;
}

static bool watch_hot_line(const struct probe *probe, char *buffer, struct l1_reuse *reuse)
{
    struct hot_line job = {
        .buffer = buffer,
        .ring_lines = BUFFER_BYTES / CHASE_LINE_BYTES - HOT_LINE_COUNT,
        .miss_cycles = (uint32_t)((reuse->hit_cycles + reuse->miss_cycles) / 2),
    };
    bool ok = probe_check(probe, cudaMalloc((void **)&job.counts, sizeof *job.counts)) &&
              probe_check(probe, cudaMemset(buffer, HOT_LINE_FILL, BUFFER_BYTES)) &&
              chase_prefer_carveout(probe, l1_reuse_kernel, cudaSharedmemCarveoutMaxL1);

    for (int gap = 0; ok && gap < L1_REUSE_GAPS; gap++) {
        ok = count_misses(probe, job, gap, reuse);
        probe_progress(probe, 0.5 + 0.5 * gap / L1_REUSE_GAPS);
    }
    cudaFree(job.counts);
    return ok;
}

bool l1_reuse_run(const struct probe *probe)
{
    struct l1_reuse reuse = {
        .line_bytes = CHASE_LINE_BYTES,
        .l1_caches_globals = json_is_true(json_object_get(probe->device, "l1_caches_globals")),
    };
    struct chase chase = {0};
    size_t bytes = BUFFER_BYTES;
    bool ok = probe_check(probe, cudaMalloc((void **)&chase.timing, sizeof *chase.timing)) &&
              probe_allocate(probe, BUFFER_BYTES, &bytes, (void **)&chase.buffer) &&
              time_levels(probe, &chase, &reuse);

    if (ok && l1_reuse_sees_l1(&reuse))
        ok = find_sizes(probe, &chase, &reuse) && watch_hot_line(probe, chase.buffer, &reuse);
    cudaFree(chase.buffer);
    cudaFree(chase.timing);
    if (ok)
        l1_reuse_report(&reuse, probe->result);
    return ok;
}
