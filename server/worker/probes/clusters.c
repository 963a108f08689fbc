#include "worker/probes/clusters.h"

#include "worker/probes/clusters_kernels.h"

/* Some 50 microseconds: far longer than it takes to put one block on every SM. */
#define HOLD_CYCLES 100000

/* A block with all the shared memory that it may have keeps its SM to itself. */
static cudaLaunchConfig_t one_block_per_sm(const struct probe *probe, unsigned blocks)
{
    return (cudaLaunchConfig_t){
        .gridDim = {blocks, 1, 1},
        .blockDim = {1, 1, 1},
        .dynamicSmemBytes = (size_t)probe_device_number(probe, "max_shared_per_block_optin"),
    };
}

static bool find_largest_size(const struct probe *probe, int *size)
{
    cudaLaunchConfig_t config = one_block_per_sm(probe, CLUSTERS_MAX_SIZE);

    return probe_check(probe, cudaFuncSetAttribute(clusters_kernel,
                                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                   (int)config.dynamicSmemBytes)) &&
           probe_check(probe,
                       cudaFuncSetAttribute(clusters_kernel,
                                            cudaFuncAttributeNonPortableClusterSizeAllowed, 1)) &&
           probe_check(probe, cudaOccupancyMaxPotentialClusterSize(size, clusters_kernel, &config));
}

static bool count_size(const struct probe *probe, struct cluster_job job, struct clusters *clusters)
{
    unsigned launched = (unsigned)probe->gpu->sm_count / job.size + 1;
    cudaLaunchConfig_t config = one_block_per_sm(probe, launched * job.size);
    struct cluster_counters counters;
    int runtime_api = 0;

    config.attrs = &(cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                          .val.clusterDim = {job.size, 1, 1}};
    config.numAttrs = 1;
    if (!probe_check(probe,
                     cudaOccupancyMaxActiveClusters(&runtime_api, clusters_kernel, &config)) ||
        !probe_check(probe, cudaMemset(job.counters, 0, sizeof counters)) ||
        !probe_check(probe, cudaLaunchKernelExC(&config, clusters_kernel, (void *[]){&job})) ||
        !probe_fetch(probe, &counters, job.counters, sizeof counters))
        return false;
    clusters->runtime_api[clusters->largest_size] = runtime_api;
    clusters->held[clusters->largest_size++] = counters.peak;
    return (counters.finished == launched && counters.resident == 0) || probe_fail_check(probe);
}

void clusters_count(const struct probe *probe, struct clusters *clusters)
{
    const struct probe optional = probe_optional(probe, &clusters->error);
    struct cluster_job job = {.hold_cycles = HOLD_CYCLES};
    int largest = 0;

    *clusters = (struct clusters){.sm_count = probe->gpu->sm_count};
    if (!probe_device_flag(probe, "cluster_launch"))
        return;

    bool ok = find_largest_size(&optional, &largest) &&
              probe_check(&optional, cudaMalloc((void **)&job.counters, sizeof *job.counters));

    for (job.size = 1; ok && job.size <= min_of(largest, CLUSTERS_MAX_SIZE); job.size++)
        ok = count_size(&optional, job, clusters);
    cudaFree(job.counters);
}
