#include "worker/probes/spills_kernels.h"

#include "worker/probes/sm_id.h"

constexpr int LIVE_VALUES = 64;
constexpr int ROUNDS = 8;
constexpr int LOADS_PER_ROUND = 4;
constexpr int LANES = 32;

/* This generator passes through every key before it repeats. */
static __global__ void link_keys(spill_job job)
{
    uint32_t key = blockIdx.x * blockDim.x + threadIdx.x;

    job.next_keys[key] = (key * 1664525U + 1013904223U) % SPILL_KEYS;
}

/* Waiting for L2 gives more warps something to hide, and the live values give a cap something to
 * spill. Both sides of the trade are needed for a fair answer. */
static __device__ __forceinline__ uint32_t mix(const uint32_t *next_keys, uint32_t item)
{
    uint32_t values[LIVE_VALUES], key = item / LANES % SPILL_KEYS, sum = 0;

#pragma unroll
    for (int i = 0; i < LIVE_VALUES; i++)
        values[i] = item + i;
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (int i = 0; i < LOADS_PER_ROUND; i++)
            key = __ldcg(&next_keys[key]);
#pragma unroll
        for (int i = 0; i < LIVE_VALUES; i++)
            values[i] = values[i] * key + values[(i + 1) % LIVE_VALUES];
    }
#pragma unroll
    for (int i = 0; i < LIVE_VALUES; i++)
        sum = sum * 31 + values[i];
    return sum ^ sum >> 15;
}

static __device__ uint32_t sum_of_warp(uint32_t value)
{
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

template <int CAP> static __global__ void __maxnreg__(CAP) capped(spill_job job)
{
    uint32_t sm = sm_id() % SPILL_SM_SLOTS, sum = 0;

    if (threadIdx.x == 0)
        atomicMax(&job.counters->peak_blocks, atomicAdd(&job.counters->resident[sm], 1) + 1);
#pragma unroll 1
    for (uint32_t tile = blockIdx.x; tile < job.tiles; tile += gridDim.x)
        sum += mix(job.next_keys, tile * SPILL_THREADS + threadIdx.x);
    sum = sum_of_warp(sum);
    if (threadIdx.x % LANES == 0)
        atomicAdd(&job.counters->checksum, sum);
    if (threadIdx.x == 0)
        atomicSub(&job.counters->resident[sm], 1);
}

#define CAPPED(cap)                                                                                \
    {                                                                                              \
        cap, (const void *)capped<cap>                                                             \
    }

const void *const spills_link_kernel = (const void *)link_keys;
const spill_kernel spills_kernels[SPILL_KERNELS] = {
    CAPPED(32), CAPPED(40), CAPPED(48), CAPPED(56), CAPPED(64),
    CAPPED(72), CAPPED(80), CAPPED(88), CAPPED(96),
};
