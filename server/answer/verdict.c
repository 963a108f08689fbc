#include "answer/verdict.h"

#include "model/block_sizes.h"

/* Of equally good block sizes, the one nearest to what most kernels start from. */
#define USUAL_THREADS 256

const char *const kernel_status_names[STATUS_COUNT] = {"fails", "spills", "not_checked", "runs",
                                                       "fine"};

int64_t verdict_spills(const struct kernel *kernel)
{
    if (kernel->spill_stores != KERNEL_UNKNOWN || kernel->spill_loads != KERNEL_UNKNOWN)
        return max_of(kernel->spill_stores, 0) + max_of(kernel->spill_loads, 0);
    return kernel->stack_bytes == 0 ? 0 : KERNEL_UNKNOWN; /* spills go to the stack */
}

static void work_out(struct verdict *verdict)
{
    const struct gpu *gpu = &verdict->scenario.gpu;
    struct launch *launch = &verdict->scenario.launch;
    struct block_sizes sizes = block_sizes_of(gpu, launch);

    verdict->best_threads = block_sizes_nearest(&sizes, USUAL_THREADS);
    verdict->best_warps = sizes.warps_per_sm;
    verdict->largest_block = occupancy_largest_block(gpu, launch);
    if (launch->threads == KERNEL_UNKNOWN && verdict->largest_block == 0)
        launch_set_threads(launch, 1);
    verdict->has_result = launch->threads != KERNEL_UNKNOWN;
    if (verdict->has_result)
        verdict->result = occupancy_of(gpu, launch);
}

void verdict_of(const struct kernel *kernel, struct verdict *verdict)
{
    int64_t spills = verdict_spills(kernel);

    *verdict = (struct verdict){.scenario.launch = kernel->launch};
    verdict->has_gpu = kernel_gpu(kernel, &verdict->scenario.gpu);
    if (verdict->has_gpu)
        work_out(verdict);
    if (verdict->has_result && verdict->result.blocks_per_sm == 0)
        verdict->status = STATUS_FAILS;
    else if (spills > 0)
        verdict->status = STATUS_SPILLS;
    else if (!verdict->has_gpu)
        verdict->status = STATUS_NOT_CHECKED;
    else
        verdict->status = spills == 0 ? STATUS_FINE : STATUS_RUNS;
}
