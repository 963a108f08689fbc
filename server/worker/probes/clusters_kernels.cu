#include "worker/probes/clusters_kernels.h"

static __device__ void stay(uint32_t cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        continue;
}

/* A cluster's blocks start together, so its first block stands for all. It is counted out halfway,
 * since the others' SMs can go to the next cluster before it has left. None waits for another. */
static __global__ void hold_cluster(cluster_job job)
{
    bool is_first = blockIdx.x % job.size == 0;

    if (is_first)
        atomicMax(&job.counters->peak, atomicAdd(&job.counters->resident, 1) + 1);
    stay(job.hold_cycles / 2);
    if (is_first && atomicSub(&job.counters->resident, 1) > 0)
        atomicAdd(&job.counters->finished, 1);
    stay(job.hold_cycles / 2);
}

const void *const clusters_kernel = (const void *)hold_cluster;
