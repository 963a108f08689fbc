#include "worker/probes/shared_limit_kernels.h"

/* Does not repeat at a power of two, so memory that wraps around would be caught. */
static __device__ uint8_t mark_of(uint32_t offset)
{
    return (uint8_t)(offset * 0x9e3779b1U >> 24);
}

template <bool OPTS_IN> static __global__ void write_and_read_back(limit_job job)
{
    extern __shared__ uint8_t dynamic_bytes[];
    volatile uint8_t *bytes = dynamic_bytes;
    uint32_t right = 0;

    for (uint32_t i = job.from + threadIdx.x; i < job.to; i += blockDim.x)
        bytes[i] = mark_of(i);
    __syncthreads();
    for (uint32_t i = job.from + threadIdx.x; i < job.to; i += blockDim.x)
        right += bytes[i] == mark_of(i);
    atomicAdd(job.bytes_right, right);
}

const void *const limit_default_kernel = (const void *)write_and_read_back<false>;
const void *const limit_opt_in_kernel = (const void *)write_and_read_back<true>;
