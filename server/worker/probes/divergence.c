/* Times the same arithmetic over more and more paths, chosen by lane and by warp. */
#include "worker/findings/divergence.h"
#include "worker/findings/statistics.h"
#include "worker/probe.h"
#include "worker/probes/divergence_kernels.h"

#define REPEATS 5

struct record {
    struct split_output output;
    uint32_t cycles[1 + REPEATS]; /* the first launch warms up */
};

static bool took_right_paths(const struct split *split, const struct split_output *output)
{
    for (uint32_t thread = 0; thread < SPLIT_THREADS; thread++) {
        uint32_t path = thread / split->threads_together % split->paths;
        uint32_t expected = thread % SPLIT_LANES + SPLIT_STEPS * (path + 1);

        if (output->values[thread] != (float)expected)
            return false;
    }
    return true;
}

/* Each group of lanes that ran together is counted once, by its lowest lane. */
static double groups_per_warp(const struct split_output *output)
{
    int groups = 0;

    for (int thread = 0; thread < SPLIT_THREADS; thread++)
        groups += __builtin_ffs((int)output->active_masks[thread]) == thread % SPLIT_LANES + 1;
    return (double)groups * SPLIT_LANES / SPLIT_THREADS;
}

static bool time_paths(const struct probe *probe, struct record *on_device, uint32_t paths,
                       uint32_t threads_together, struct divergence_curve *curve)
{
    struct split split = {paths, threads_together, 1, &on_device->output};
    struct record record;
    double cycles[REPEATS];

    for (size_t i = 0; i < COUNT_OF(record.cycles); i++) {
        split.cycles = &on_device->cycles[i];
        if (!probe_launch(probe, divergence_kernel, 1, SPLIT_THREADS, &split))
            return false;
    }
    if (!probe_fetch(probe, &record, on_device, sizeof record))
        return false;
    for (int i = 0; i < REPEATS; i++)
        cycles[i] = record.cycles[1 + i];
    curve->cycles[paths - 1] = statistics_median(cycles, REPEATS);
    curve->spreads[paths - 1] = statistics_spread(cycles, REPEATS);
    curve->groups[paths - 1] = groups_per_warp(&record.output);
    return took_right_paths(&split, &record.output) || probe_fail_check(probe);
}

bool divergence_run(const struct probe *probe)
{
    struct divergence divergence;
    struct record *record = NULL;
    bool ok = probe_check(probe, cudaMalloc((void **)&record, sizeof *record));

    for (uint32_t paths = 1; ok && paths <= DIVERGENCE_PATHS; paths++) {
        ok = time_paths(probe, record, paths, 1, &divergence.by_lane) &&
             time_paths(probe, record, paths, SPLIT_LANES, &divergence.by_warp);
        probe_progress(probe, (double)paths / (DIVERGENCE_PATHS + 1));
    }
    cudaFree(record);
    if (ok)
        divergence_report(&divergence, probe->result);
    return ok;
}
