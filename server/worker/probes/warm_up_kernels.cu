#include "worker/probes/warm_up_kernels.h"

static __global__ void stay_busy(uint32_t cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        continue;
}

const void *const warm_up_kernel = (const void *)stay_busy;
