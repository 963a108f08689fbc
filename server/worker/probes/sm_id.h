/* For kernels: the SM that this thread runs on. Ids have gaps, so they can exceed the SM count. */
#pragma once

#include <stdint.h>

static __device__ __forceinline__ uint32_t sm_id()
{
    uint32_t sm;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    return sm;
}
