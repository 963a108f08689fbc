#include "worker/probes/chase_kernels.h"

#include "worker/probes/sm_id.h"

constexpr uint32_t TIMED_HOPS = CHASE_SEGMENTS * CHASE_HOPS_PER_SEGMENT;
constexpr uint32_t SHARED_WORDS = 251;

/* The line at a position of the chain. Each step is a bijection on a power of two, and repeating
 * them until the value is in range makes one on the lines, with no table to store. */
static __device__ char *line_at(const chase &job, uint32_t position)
{
    uint32_t bits = 32 - __clz(job.lines - 1), mask = (1U << bits) - 1;
    uint32_t line = position;

    do {
        line = (line * 0x9e3779b1U + 1) & mask;
        line ^= line >> (bits + 1) / 2;
        line = (line * 0x85ebca6bU) & mask;
        line ^= line >> (bits + 1) / 2;
    } while (line >= job.lines);
    return job.buffer + (size_t)line * CHASE_LINE_BYTES;
}

static __device__ uint64_t hop(uint64_t address)
{
    asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(address) : : "memory");
    return address;
}

static __device__ uint32_t hop(uint32_t address)
{
    asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(address) : : "memory");
    return address;
}

static __device__ uint64_t now_ns()
{
    uint64_t ns;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns) : : "memory");
    return ns;
}

/* A clock read does not wait for the load before it, but the next load does, so what one segment
 * leaves to the next it has taken over from the one before. */
template <typename Address>
static __device__ void time_hops(Address address, Address destination, chase_timing *timing)
{
    uint64_t start_ns = now_ns(), start = clock64(), previous = start;

#pragma unroll 1
    for (int segment = 0; segment < CHASE_SEGMENTS; segment++) {
#pragma unroll 32
        for (int i = 0; i < CHASE_HOPS_PER_SEGMENT; i++)
            address = hop(address);

        uint64_t now = clock64();

        timing->segment_cycles[segment] = (uint32_t)(now - previous);
        previous = now;
    }
    timing->total_ns = now_ns() - start_ns;
    timing->total_cycles = previous - start;
    timing->arrived = address == destination;
}

static __global__ void link_lines(chase job)
{
    uint32_t position = blockIdx.x * blockDim.x + threadIdx.x;

    if (position < job.lines)
        *(char **)line_at(job, position) = line_at(job, (position + 1) % job.lines);
}

/* True in one block of the grid: the first on the wanted SM or, if none landed there, the last of
 * all. A block's index does not tell its SM, which changes from one launch to the next. */
static __device__ bool is_chosen_block(const chase &job)
{
    uint32_t sm = sm_id();
    bool chosen = false;

    if (threadIdx.x == 0) {
        chosen = sm == job.sm && !atomicExch(&job.timing->claimed, 1);
        __threadfence();
        if (atomicAdd(&job.timing->blocks_seen, 1) == gridDim.x - 1 && !chosen)
            chosen = !atomicExch(&job.timing->claimed, 1);
    }
    return __syncthreads_or(chosen);
}

/* Reading in chain order leaves the caches as one thread's lap would, in a fraction of the time.
 * It has to happen in the timed launch, since L1 does not outlive one. */
static __global__ void __launch_bounds__(CHASE_THREADS) chase_global(chase job)
{
    bool linked = true;

    if (!is_chosen_block(job))
        return;
    for (uint32_t first = job.lines - job.warm_lines; first < job.lines; first += CHASE_THREADS) {
        if (first + threadIdx.x < job.lines)
            linked &= hop((uint64_t)line_at(job, first + threadIdx.x)) != 0;
        linked = __syncthreads_and(linked);
    }
    if (threadIdx.x != 0 || !linked)
        return;

    uint64_t address = (uint64_t)line_at(job, 0);

    for (uint32_t i = 0; i < job.warm_hops; i++)
        address = hop(address);
    time_hops(address, (uint64_t)line_at(job, (job.warm_hops + TIMED_HOPS) % job.lines),
              job.timing);
}

static __global__ void chase_shared(chase job)
{
    __shared__ uint32_t words[SHARED_WORDS];
    auto address_of = [&](uint32_t i) {
        return (uint32_t)__cvta_generic_to_shared(&words[i % SHARED_WORDS]);
    };

    for (uint32_t i = 0; i < SHARED_WORDS; i++)
        words[i] = address_of(i + 1);
    time_hops(address_of(0), address_of(TIMED_HOPS), job.timing);
}

const void *const chase_link_kernel = (const void *)link_lines;
const void *const chase_global_kernel = (const void *)chase_global;
const void *const chase_shared_kernel = (const void *)chase_shared;
