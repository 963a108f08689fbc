#include "worker/probes/occupancy_speed_kernels.h"

#include "worker/probes/sm_id.h"

constexpr int FMAS_PER_TURN = 256;

/* Runs the body while the block is counted on its SM. */
template <typename Body> static __device__ void count_block(workload_counters *counters, Body body)
{
    uint32_t sm = sm_id() % WORKLOAD_SM_SLOTS;

    if (threadIdx.x == 0)
        atomicMax(&counters->most_blocks, atomicAdd(&counters->live_blocks[sm], 1) + 1);
    body();
    __syncthreads();
    if (threadIdx.x == 0)
        atomicSub(&counters->live_blocks[sm], 1);
}

/* Words have 8 bytes because eight of 16 would not fit in the 32 registers that a full SM leaves
 * a thread. The buffers might overlap for all the compiler knows, so no load passes a store. */
template <int LOADS> static __global__ void __maxnreg__(32) copy_words(workload job)
{
    count_block(job.counters, [&] {
        uint32_t step = blockDim.x * LOADS, lane = threadIdx.x % 32;

#pragma unroll 1
        for (uint32_t first = blockIdx.x * step + (threadIdx.x - lane) * LOADS + lane;
             first < job.words; first += gridDim.x * step) {
            const uint64_t *source = job.source + first;
            uint64_t *target = job.target + first, words[LOADS];

            for (int i = 0; i < LOADS; i++)
                words[i] = source[i * 32];
            for (int i = 0; i < LOADS; i++)
                target[i * 32] = words[i];
        }
    });
}

/* Each step adds exactly 1, so a chain's end tells how many were taken. */
template <int CHAINS> static __global__ void __maxnreg__(32) multiply_add(workload job)
{
    count_block(job.counters, [&] {
        float chains[CHAINS];

        for (int i = 0; i < CHAINS; i++)
            chains[i] = (float)(threadIdx.x + i);
#pragma unroll 1
        for (int turn = 0; turn < WORKLOAD_FMAS / FMAS_PER_TURN; turn++)
#pragma unroll
            for (int i = 0; i < FMAS_PER_TURN; i++)
                chains[i % CHAINS] = fmaf(chains[i % CHAINS], job.one, 1);
        for (int i = 0; i < CHAINS; i++)
            if (chains[i] != (float)(threadIdx.x + i + WORKLOAD_FMAS / CHAINS))
                job.counters->wrong_sum = 1;
    });
}

const void *const occupancy_speed_copy_kernels[] = {
    (const void *)copy_words<1>, (const void *)copy_words<2>, (const void *)copy_words<4>,
    (const void *)copy_words<8>};
const void *const occupancy_speed_fma_kernels[] = {
    (const void *)multiply_add<1>, (const void *)multiply_add<2>, (const void *)multiply_add<4>,
    (const void *)multiply_add<8>};
