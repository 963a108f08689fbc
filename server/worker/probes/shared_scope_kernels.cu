#include "worker/probes/shared_scope_kernels.h"

/* Keeps a block alive while its neighbours on the SM count. */
constexpr int64_t HOLD_CYCLES = 40000;

/* Volatile, or the compiler would answer from its belief that the arrays are distinct. */
static __global__ void fill_arrays(scope_output *output)
{
    __shared__ int A[100][6], B[20], C[50];
    extern __shared__ int X[], Y[];
    const struct {
        volatile int *words;
        uint32_t bytes;
    } arrays[SCOPE_KERNEL_ARRAYS] = {{(int *)A, sizeof A},
                                     {B, sizeof B},
                                     {C, sizeof C},
                                     {X, SCOPE_DYNAMIC_BYTES},
                                     {Y, SCOPE_DYNAMIC_BYTES}};

    for (int mark = 0; mark < SCOPE_KERNEL_ARRAYS; mark++)
#pragma unroll 1
        for (uint32_t i = 0; i < arrays[mark].bytes / sizeof(int); i++)
            arrays[mark].words[i] = mark;
    for (int mark = 0; mark < SCOPE_KERNEL_ARRAYS; mark++) {
        uint32_t overwritten = 0;

#pragma unroll 1
        for (uint32_t i = 0; i < arrays[mark].bytes / sizeof(int); i++)
            overwritten += arrays[mark].words[i] == mark ? 0 : sizeof(int);
        output->arrays[mark] = {(uint32_t)__cvta_generic_to_shared((void *)arrays[mark].words),
                                arrays[mark].bytes, overwritten};
    }
}

static __global__ void count_threads(scope_output *output)
{
    __shared__ uint32_t counter;
    volatile uint32_t *racy = &output->racy_count;

    if (threadIdx.x == 0)
        counter = 0;
    __syncthreads();
    atomicAdd(&counter, 1);
    atomicAdd(&output->atomic_count, 1);
    *racy = *racy + 1;
    for (int64_t start = clock64(); clock64() - start < HOLD_CYCLES;)
        continue;
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicMin(&output->shared_least, counter);
        atomicMax(&output->shared_most, counter);
    }
}

const void *const scope_arrays_kernel = (const void *)fill_arrays;
const void *const scope_counters_kernel = (const void *)count_threads;
