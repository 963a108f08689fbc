#include "worker/sm_groups.h"

#include "model/clusters.h"
#include "worker/probes/clusters.h"

/* The shared memory that lets exactly so many blocks onto an SM. */
static size_t bytes_for(const struct arch *arch, int blocks_per_sm)
{
    int unit = arch->shared_allocation_unit;

    return (size_t)(arch->shared_per_sm_max / blocks_per_sm / unit * unit -
                    arch->reserved_shared_per_block);
}

bool sm_groups_find(struct gpu *gpu)
{
    struct cluster_table table = {0};
    cudaError_t status = clusters_prepare(bytes_for(&gpu->arch, 1), &table.largest_size);

    table.largest_size = (int)min_of(table.largest_size, CLUSTERS_LARGEST_SIZE);
    for (int blocks = 1; blocks <= CLUSTERS_MAX_BLOCKS_PER_SM; blocks++)
        for (int size = 1; status == cudaSuccess && size <= table.largest_size; size++)
            status = clusters_ask_runtime((unsigned)size, bytes_for(&gpu->arch, blocks),
                                          &table.held[blocks - 1][size - 1]);
    return status == cudaSuccess && table.held[0][0] == gpu->sm_count &&
           clusters_fit_groups(table, &gpu->sm_groups);
}
