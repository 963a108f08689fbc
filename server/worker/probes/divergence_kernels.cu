#include "worker/probes/divergence_kernels.h"

constexpr int STEPS_PER_TURN = 16;

/* A loop is too long to predicate, and its own constant keeps it from being merged with another. */
template <int PATH> static __device__ void walk(float one, float &value, uint32_t &active_mask)
{
#pragma unroll 1
    for (int step = 0; step < SPLIT_STEPS; step += STEPS_PER_TURN) {
#pragma unroll
        for (int i = 0; i < STEPS_PER_TURN; i++)
            value = fmaf(value, one, PATH + 1);
        active_mask = __activemask();
    }
}

/* A balanced tree of branches, so that every path costs the same to reach. */
template <int FIRST, int COUNT>
static __device__ void take_path(uint32_t path, float one, float &value, uint32_t &active_mask)
{
    if constexpr (COUNT == 1)
        walk<FIRST>(one, value, active_mask);
    else if (path < FIRST + COUNT / 2)
        take_path<FIRST, COUNT / 2>(path, one, value, active_mask);
    else
        take_path<FIRST + COUNT / 2, COUNT / 2>(path, one, value, active_mask);
}

static __global__ void __launch_bounds__(SPLIT_THREADS) split_warps(split job)
{
    uint32_t path = threadIdx.x / job.threads_together % job.paths, active_mask = 0;
    float value = threadIdx.x % SPLIT_LANES;
    uint64_t start = clock64();

    __syncthreads();
    take_path<0, SPLIT_LANES>(path, job.one, value, active_mask);
    job.output->values[threadIdx.x] = value;
    job.output->active_masks[threadIdx.x] = active_mask;
    __syncthreads();
    if (threadIdx.x == 0)
        *job.cycles = (uint32_t)(clock64() - start);
}

const void *const divergence_kernel = (const void *)split_warps;
