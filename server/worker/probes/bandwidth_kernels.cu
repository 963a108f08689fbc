#include "worker/probes/bandwidth_kernels.h"

constexpr uint32_t TILE_ELEMENTS = BANDWIDTH_TILE_BYTES / BANDWIDTH_ELEMENT_BYTES;
constexpr uint32_t PER_THREAD = TILE_ELEMENTS / BANDWIDTH_THREADS;

static __device__ uint32_t hash(uint32_t value)
{
    value *= 0x9e3779b1U;
    return value ^ value >> 15;
}

static __device__ uint4 element_at(uint32_t index, uint32_t salt)
{
    uint32_t x = hash(index ^ salt), y = hash(x), z = hash(y);

    return {x, y, z, x ^ y ^ z ^ index ^ salt};
}

/* 0 for the right element. It has to be cheap enough to keep up with L1. */
static __device__ uint32_t error_of(uint4 element, uint32_t index, uint32_t salt)
{
    return element.x ^ element.y ^ element.z ^ element.w ^ index ^ salt;
}

static __device__ void report(const checked_buffers &job, uint32_t errors)
{
    if (errors)
        *job.mismatch = 1;
}

static __device__ uint32_t index_in(uint32_t tile, uint32_t nth)
{
    return tile * TILE_ELEMENTS + nth * BANDWIDTH_THREADS + threadIdx.x;
}

static __global__ void write_tiles(checked_buffers job)
{
    for (uint32_t i = 0; i < PER_THREAD; i++) {
        uint32_t index = index_in(blockIdx.x, i);

        ((uint4 *)job.source)[index] = element_at(index, job.salt);
    }
}

template <bool THROUGH_L1> static __global__ void __maxnreg__(32) read_tiles(checked_buffers job)
{
    uint32_t errors = 0, tile = blockIdx.x;

#pragma unroll 1
    for (uint32_t round = 0; round < job.rounds; round++) {
        const uint4 *first = (const uint4 *)job.source + index_in(tile, 0);
        uint4 elements[PER_THREAD];

        for (uint32_t i = 0; i < PER_THREAD; i++)
            elements[i] = THROUGH_L1 ? __ldca(first + i * BANDWIDTH_THREADS)
                                     : __ldcg(first + i * BANDWIDTH_THREADS);
        for (uint32_t i = 0; i < PER_THREAD; i++)
            errors |= error_of(elements[i], index_in(tile, i), job.salt);
        tile = tile + 1 < gridDim.x ? tile + 1 : 0;
    }
    report(job, errors);
}

/* More elements to a thread measure slower, and so do streaming loads. */
static __global__ void copy_tiles(checked_buffers job)
{
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;

    ((uint4 *)job.target)[index] = ((const uint4 *)job.source)[index];
}

static __device__ uint4 load_shared(const uint4 *address)
{
    uint4 element;

    asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(element.x), "=r"(element.y), "=r"(element.z), "=r"(element.w)
                 : "r"((uint32_t)__cvta_generic_to_shared(address))
                 : "memory");
    return element;
}

static __global__ void __maxnreg__(32) read_shared(checked_buffers job)
{
    __shared__ uint4 tile[TILE_ELEMENTS];
    uint32_t errors = 0;

    for (uint32_t i = 0; i < PER_THREAD; i++)
        tile[index_in(0, i)] = element_at(index_in(0, i), job.salt);
#pragma unroll 4
    for (uint32_t round = 0; round < job.rounds; round++)
        for (uint32_t i = 0; i < PER_THREAD; i++)
            errors |= error_of(load_shared(&tile[index_in(0, i)]), index_in(0, i), job.salt);
    report(job, errors);
}

static __device__ uint32_t word_index(uint32_t nth)
{
    return (blockIdx.x * BANDWIDTH_WORDS_PER_THREAD + nth) * BANDWIDTH_THREADS + threadIdx.x;
}

static __global__ void write_words(checked_buffers job)
{
    for (uint32_t i = 0; i < BANDWIDTH_WORDS_PER_THREAD; i++)
        ((uint32_t *)job.source)[word_index(i)] = hash(word_index(i) + job.salt);
}

static __global__ void __maxnreg__(32) read_words(checked_buffers job)
{
    uint32_t words[BANDWIDTH_WORDS_PER_THREAD], errors = 0;

    for (uint32_t i = 0; i < BANDWIDTH_WORDS_PER_THREAD; i++)
        words[i] = ((const uint32_t *)job.source)[word_index(i) * job.stride];
    for (uint32_t i = 0; i < BANDWIDTH_WORDS_PER_THREAD; i++)
        errors |= words[i] ^ hash(word_index(i) * job.stride + job.salt);
    report(job, errors);
}

const void *const bandwidth_write_kernel = (const void *)write_tiles;
const void *const bandwidth_read_kernel = (const void *)read_tiles<true>;
const void *const bandwidth_read_past_l1_kernel = (const void *)read_tiles<false>;
const void *const bandwidth_copy_kernel = (const void *)copy_tiles;
const void *const bandwidth_shared_kernel = (const void *)read_shared;
const void *const bandwidth_write_words_kernel = (const void *)write_words;
const void *const bandwidth_read_words_kernel = (const void *)read_words;
