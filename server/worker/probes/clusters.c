#include "worker/probes/clusters.h"

#include "worker/probes/clusters_kernels.h"

/* Some 50 microseconds: far longer than it takes to put one block on every SM. */
#define HOLD_CYCLES 100000

/* A block with all the shared memory that it may have keeps its SM to itself. */
static size_t whole_sm_bytes(const struct probe *probe)
{
    return (size_t)probe_device_number(probe, "max_shared_per_block_optin");
}

static cudaLaunchAttribute cluster_of(unsigned size)
{
    return (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                 .val.clusterDim = {size, 1, 1}};
}

cudaError_t clusters_prepare(size_t shared_bytes, int *largest_size)
{
    cudaLaunchConfig_t config = {{CLUSTERS_MAX_SIZE, 1, 1}, {1, 1, 1}, shared_bytes};
    cudaError_t status = cudaFuncSetAttribute(
        clusters_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)shared_bytes);

    if (status == cudaSuccess)
        status = cudaFuncSetAttribute(clusters_kernel,
                                      cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    if (status == cudaSuccess)
        status = cudaOccupancyMaxPotentialClusterSize(largest_size, clusters_kernel, &config);
    return status;
}

cudaError_t clusters_ask_runtime(unsigned size, size_t shared_bytes, int *held)
{
    cudaLaunchAttribute cluster = cluster_of(size);
    cudaLaunchConfig_t config = {{size, 1, 1}, {1, 1, 1}, shared_bytes, NULL, &cluster, 1};

    return cudaOccupancyMaxActiveClusters(held, clusters_kernel, &config);
}

static bool count_size(const struct probe *probe, struct cluster_job job, struct clusters *clusters)
{
    unsigned launched = (unsigned)probe->gpu->sm_count / job.size + 1;
    cudaLaunchAttribute cluster = cluster_of(job.size);
    cudaLaunchConfig_t config = {
        {launched * job.size, 1, 1}, {1, 1, 1}, whole_sm_bytes(probe), NULL, &cluster, 1};
    struct cluster_counters counters;
    int runtime_api = 0;

    if (!probe_check(probe, clusters_ask_runtime(job.size, whole_sm_bytes(probe), &runtime_api)) ||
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

    bool ok = probe_check(&optional, clusters_prepare(whole_sm_bytes(probe), &largest)) &&
              probe_check(&optional, cudaMalloc((void **)&job.counters, sizeof *job.counters));

    for (job.size = 1; ok && job.size <= min_of(largest, CLUSTERS_MAX_SIZE); job.size++)
        ok = count_size(&optional, job, clusters);
    cudaFree(job.counters);
}
