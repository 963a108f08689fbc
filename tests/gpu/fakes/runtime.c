/* As much of CUDA's runtime and PTX compiler as `residency` needs, on 15 SMs that hold 8 blocks
 * each. No other kernel runs. The test describes the host in the environment:
 *   FAKE_FREE_BYTES      what cudaMemGetInfo answers
 *   FAKE_KERNEL_ERROR    the error of every kernel that was compiled ahead
 *   FAKE_JIT_ERROR       the error of the PTX compiler
 *   FAKE_MOVED_LAUNCHES  in how many launches a block is preempted and resumes on another SM
 *   FAKE_GOOD_LAUNCHES   how many launches succeed */
#include "worker/jit.h"
#include "worker/probes/residency_kernel.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMS = 15,
    BLOCKS_PER_SM = 8,
    REGISTERS = 32,
};

static long setting(const char *variable, long usual)
{
    const char *text = getenv(variable);

    return text ? strtol(text, NULL, 10) : usual;
}

static cudaError_t succeed(void)
{
    return cudaSuccess;
}

static cudaError_t fail_kernel(void)
{
    return (cudaError_t)setting("FAKE_KERNEL_ERROR", cudaErrorNotSupported);
}

/* These ignore their arguments, so they are defined by their symbols alone. */
#define ANSWER(symbol, function)                                                                   \
    cudaError_t fake_##symbol(void) __asm__(#symbol) __attribute__((alias(#function)))

ANSWER(cudaSetDevice, succeed);
ANSWER(cudaEventCreate, succeed);
ANSWER(cudaLaunchKernel, fail_kernel);
ANSWER(cudaFuncSetAttribute, fail_kernel);
ANSWER(jit_prefetch, succeed);
ANSWER(jit_prefer_cache, succeed);

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = *total = (size_t)setting("FAKE_FREE_BYTES", 1024 * MIB);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    *devPtr = malloc(size);
    return *devPtr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *devPtr)
{
    free(devPtr);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    memset(devPtr, value, count);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    (void)kind;
    memcpy(dst, src, count);
    return cudaSuccess;
}

cudaError_t jit_load(struct jit_kernel *kernel, const char *ptx, const char *entry)
{
    *kernel = (struct jit_kernel){0};
    return strstr(ptx, entry) ? (cudaError_t)setting("FAKE_JIT_ERROR", cudaSuccess)
                              : cudaErrorSymbolNotFound;
}

cudaError_t jit_get(const struct jit_kernel *kernel, CUfunction_attribute attribute, int *value)
{
    (void)kernel;
    *value = attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? REGISTERS : 0;
    return cudaSuccess;
}

cudaError_t jit_occupancy(const struct jit_kernel *kernel, const struct jit_shape *shape,
                          int *blocks_per_sm)
{
    (void)kernel;
    (void)shape;
    *blocks_per_sm = BLOCKS_PER_SM;
    return cudaSuccess;
}

cudaError_t jit_launch(const struct jit_kernel *kernel, const struct jit_shape *shape,
                       void **arguments)
{
    static long launches;
    struct residency_counters *counters = *(void **)arguments[0];

    (void)kernel;
    if (++launches > setting("FAKE_GOOD_LAUNCHES", INT32_MAX))
        return cudaErrorLaunchOutOfResources;
    for (uint32_t i = 0; i < shape->blocks; i++) {
        uint32_t sm = i % SMS, start_ns = i / (SMS * BLOCKS_PER_SM) * 1000;

        counters->blocks[i] = (struct residency_block){1, sm, sm, start_ns, start_ns + 1000};
        counters->peak[sm] = BLOCKS_PER_SM;
    }
    if (launches <= setting("FAKE_MOVED_LAUNCHES", 0)) {
        counters->blocks[0].last_sm++;
        counters->peak[0]++;
    }
    return cudaSuccess;
}
