#include "worker/probes/chase.h"

#include "worker/findings/memory_levels.h"

/* Up to this many lines one thread's own lap is cheap, and leaves L1 exactly as it will be. */
#define MAX_LINES_WARMED_BY_HOPS 8192
#define LINK_THREADS 256

/* The median segment is proof against a pause for another process. The clock is measured over
 * the same hops, since it moves with load and heat. */
static bool read_timing(const struct probe *probe, const struct chase *chase,
                        struct chase_point *point)
{
    struct chase_timing timing;
    double cycles[CHASE_SEGMENTS];

    if (!probe_fetch(probe, &timing, chase->timing, sizeof timing))
        return false;
    if (!timing.arrived)
        return probe_fail_check(probe);
    for (int i = 0; i < CHASE_SEGMENTS; i++)
        cycles[i] = (double)timing.segment_cycles[i] / CHASE_HOPS_PER_SEGMENT;
    point->cycles = statistics_median(cycles, CHASE_SEGMENTS);
    point->ns = point->cycles * (double)timing.total_ns / (double)timing.total_cycles;
    return true;
}

static bool time_chase(const struct probe *probe, const void *kernel, unsigned blocks,
                       unsigned threads, struct chase *chase, struct chase_point *point)
{
    return probe_check(probe, cudaMemset(chase->timing, 0, sizeof *chase->timing)) &&
           probe_launch(probe, kernel, blocks, threads, chase) && read_timing(probe, chase, point);
}

/* Only the end of a long chain can still be cached when its start comes round again, so warming
 * stops there. That also keeps the kernel short on a slow GPU. */
bool chase_time_global(const struct probe *probe, struct chase chase, double bytes,
                       struct chase_point *point)
{
    int64_t cached_bytes = MEMORY_L2_EXHAUSTED * probe_device_number(probe, "l2_bytes");

    chase.lines = (uint32_t)(bytes / CHASE_LINE_BYTES);
    chase.warm_lines = (uint32_t)min_of(chase.lines, cached_bytes / CHASE_LINE_BYTES);
    chase.warm_hops = chase.lines <= MAX_LINES_WARMED_BY_HOPS ? chase.lines : 0;
    point->bytes = (double)chase.lines * CHASE_LINE_BYTES;
    return probe_launch(probe, chase_link_kernel, (unsigned)div_ceil(chase.lines, LINK_THREADS),
                        LINK_THREADS, &chase) &&
           time_chase(probe, chase_global_kernel, (unsigned)probe->gpu->sm_count, CHASE_THREADS,
                      &chase, point);
}

bool chase_time_shared(const struct probe *probe, struct chase chase, struct chase_point *point)
{
    return time_chase(probe, chase_shared_kernel, 1, 1, &chase, point);
}

bool chase_prefer_carveout(const struct probe *probe, const void *kernel, int percent)
{
    return !probe->gpu->arch.has_carveout ||
           probe_check(probe, cudaFuncSetAttribute(
                                  kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
}
