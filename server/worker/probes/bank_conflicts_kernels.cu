#include "worker/probes/bank_conflicts_kernels.h"

/* The first word of an element, or all of a narrower one. Being volatile keeps a load whole. */
template <int BYTES> static __device__ uint32_t load(uint32_t address)
{
    uint32_t value;

    if (BYTES == 1)
        asm volatile("ld.volatile.shared.u8 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
    else if (BYTES == 2)
        asm volatile("ld.volatile.shared.u16 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
    else if (BYTES == 4)
        asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
    else if (BYTES == 8)
        asm volatile("{ .reg .u32 y; ld.volatile.shared.v2.u32 {%0, y}, [%1]; }"
                     : "=r"(value)
                     : "r"(address)
                     : "memory");
    else
        asm volatile("{ .reg .u32 y, z, w; ld.volatile.shared.v4.u32 {%0, y, z, w}, [%1]; }"
                     : "=r"(value)
                     : "r"(address)
                     : "memory");
    return value;
}

/* A clock read does not wait for a load, so the segments are timed end to end. */
template <bool MANY_WARPS, typename Step>
static __device__ void time_segments(const bank_job &job, Step step)
{
    __syncthreads();

    uint64_t previous = clock64();

#pragma unroll 1
    for (int segment = 0; segment < BANK_SEGMENTS; segment++) {
#pragma unroll 32
        for (int i = 0; i < BANK_LOADS_PER_SEGMENT; i++)
            step();
        if (MANY_WARPS)
            __syncthreads();

        uint64_t now = clock64();

        if (threadIdx.x == 0)
            job.output->segment_cycles[segment] = (uint32_t)(now - previous);
        previous = now;
    }
}

/* Every cell holds its own address, so each load waits for the last and the pattern never moves.
 * A cell narrower than an address holds the low bits, and one more instruction adds the rest. */
template <int BYTES, typename Cell> static __global__ void time_loads(bank_job job)
{
    __shared__ __align__(128) Cell table[BANK_TABLE_BYTES / sizeof(Cell)];
    uint32_t base = (uint32_t)__cvta_generic_to_shared(table);
    uint32_t address = base + job.offsets[threadIdx.x], high_bits = address - (Cell)address;

    for (uint32_t i = threadIdx.x; i < BANK_TABLE_BYTES / sizeof(Cell); i += blockDim.x)
        table[i] = (Cell)(base + i * sizeof(Cell));
    time_segments<false>(job,
                         [&] { address = load<BYTES>(address) + (BYTES < 4 ? high_bits : 0); });
    job.output->offsets[threadIdx.x] = address - base;
}

const void *const bank_load_kernels[] = {
    (const void *)time_loads<1, uint8_t>,   (const void *)time_loads<2, uint16_t>,
    (const void *)time_loads<4, uint32_t>,  (const void *)time_loads<8, uint32_t>,
    (const void *)time_loads<16, uint32_t>,
};

/* Every register that the lane receives, ORed together. */
template <int MATRICES> static __device__ uint32_t load_matrices(uint32_t address)
{
    uint32_t a, b = 0, c = 0, d = 0;

    if (MATRICES == 1)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                     : "=r"(a)
                     : "r"(address)
                     : "memory");
    else if (MATRICES == 2)
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                     : "=r"(a), "=r"(b)
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(address)
                     : "memory");
    return a | b | c | d;
}

template <int MATRICES> static __device__ void store_matrices(uint32_t address, uint32_t value)
{
    if (MATRICES == 1)
        asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(address),
                     "r"(value)
                     : "memory");
    else if (MATRICES == 2)
        asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %1};" ::"r"(address),
                     "r"(value)
                     : "memory");
    else
        asm volatile(
            "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %1, %1, %1};" ::"r"(address),
            "r"(value)
            : "memory");
}

/* A lane receives parts of other lanes' rows, so the table holds zeros to add to its address. */
template <int MATRICES> static __global__ void time_matrix_loads(bank_job job)
{
#if __CUDA_ARCH__ >= 750
    __shared__ __align__(128) uint32_t table[BANK_TABLE_BYTES / sizeof(uint32_t)];
    uint32_t base = (uint32_t)__cvta_generic_to_shared(table);
    uint32_t address = base + job.offsets[threadIdx.x];

    for (uint32_t i = threadIdx.x; i < BANK_TABLE_BYTES / sizeof *table; i += blockDim.x)
        table[i] = 0;
    time_segments<false>(job, [&] { address += load_matrices<MATRICES>(address); });
    job.output->offsets[threadIdx.x] = address - base;
#endif
}

/* Nothing waits for a store, so many warps make the same one until the banks set the pace. */
template <int MATRICES> static __global__ void time_matrix_stores(bank_job job)
{
#if __CUDA_ARCH__ >= 900
    __shared__ __align__(128) uint32_t table[BANK_TABLE_BYTES / sizeof(uint32_t)];
    uint32_t base = (uint32_t)__cvta_generic_to_shared(table);
    uint32_t offset = job.offsets[threadIdx.x % BANK_LANES];

    for (uint32_t i = threadIdx.x; i < BANK_TABLE_BYTES / sizeof *table; i += blockDim.x)
        table[i] = 0;
    time_segments<true>(job, [&] { store_matrices<MATRICES>(base + offset, base + 1); });
    if (threadIdx.x < BANK_LANES && table[offset / sizeof *table] == base + 1)
        job.output->offsets[threadIdx.x] = offset;
#endif
}

const void *const bank_load_matrix_kernels[] = {
    (const void *)time_matrix_loads<1>,
    (const void *)time_matrix_loads<2>,
    (const void *)time_matrix_loads<4>,
};

const void *const bank_store_matrix_kernels[] = {
    (const void *)time_matrix_stores<1>,
    (const void *)time_matrix_stores<2>,
    (const void *)time_matrix_stores<4>,
};
