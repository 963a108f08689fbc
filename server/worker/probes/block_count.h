/* Lets a kernel's blocks count how many of them an SM holds at once. */
#pragma once

#include <stdint.h>

#define BLOCK_COUNT_SM_SLOTS 1024 /* SM ids have gaps */

/* Zero before the launch. */
struct block_count {
    uint32_t peak; /* the most that any SM held at once */
    uint32_t resident[BLOCK_COUNT_SM_SLOTS];
};

#ifdef __CUDACC__
static __device__ __forceinline__ uint32_t sm_id()
{
    uint32_t sm;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    return sm;
}

/* Runs the body while the block is counted on its SM. */
template <typename Body>
static __device__ __forceinline__ void count_block(block_count *count, Body body)
{
    uint32_t sm = sm_id() % BLOCK_COUNT_SM_SLOTS;

    if (threadIdx.x == 0)
        atomicMax(&count->peak, atomicAdd(&count->resident[sm], 1) + 1);
    body();
    if (threadIdx.x == 0)
        atomicSub(&count->resident[sm], 1);
}
#endif
