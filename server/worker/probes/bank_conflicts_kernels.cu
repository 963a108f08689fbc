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

/* Every cell holds its own address, so each load waits for the last and the pattern never moves.
 * A cell narrower than an address holds the low bits, and one more instruction adds the rest. */
template <int BYTES, typename Cell> static __global__ void time_loads(bank_job job)
{
    __shared__ __align__(128) Cell table[BANK_TABLE_BYTES / sizeof(Cell)];
    uint32_t base = (uint32_t)__cvta_generic_to_shared(table);
    uint32_t address = base + job.offsets[threadIdx.x], high_bits = address - (Cell)address;

    for (uint32_t i = threadIdx.x; i < BANK_TABLE_BYTES / sizeof(Cell); i += blockDim.x)
        table[i] = (Cell)(base + i * sizeof(Cell));
    __syncthreads();

    /* A clock read does not wait for a load, so the segments are timed end to end. */
    uint64_t previous = clock64();

#pragma unroll 1
    for (int segment = 0; segment < BANK_SEGMENTS; segment++) {
#pragma unroll 32
        for (int i = 0; i < BANK_LOADS_PER_SEGMENT; i++)
            address = load<BYTES>(address) + (BYTES < 4 ? high_bits : 0);

        uint64_t now = clock64();

        if (threadIdx.x == 0)
            job.output->segment_cycles[segment] = (uint32_t)(now - previous);
        previous = now;
    }
    job.output->offsets[threadIdx.x] = address - base;
}

const void *const bank_load_kernels[] = {
    (const void *)time_loads<1, uint8_t>,   (const void *)time_loads<2, uint16_t>,
    (const void *)time_loads<4, uint32_t>,  (const void *)time_loads<8, uint32_t>,
    (const void *)time_loads<16, uint32_t>,
};
