#include "worker/probes/l1_reuse_kernels.h"

#include "worker/probes/chase_kernels.h"

constexpr uint32_t FILL_WORD = HOT_LINE_FILL * 0x01010101U;
constexpr uint32_t ALL_LANES = ~0U;

/* ptxas hoists a repeated load out of its loop even from asm volatile, and the line would then
 * never seem to miss. So each address depends on the value read last. */
static __device__ uint32_t read_line(const hot_line &job, uint32_t line, uint32_t last)
{
    const char *address = job.buffer + (size_t)line * CHASE_LINE_BYTES + (last & job.zero);

    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(last) : "l"(address) : "memory");
    return last;
}

/* The whole warp reads one word. A clock read waits for a load only if the value is used first,
 * which the check does. */
static __device__ bool time_line(const hot_line &job, uint32_t line, uint32_t &value,
                                 uint32_t &misses)
{
    uint64_t start = clock64();

    value = read_line(job, line, value);
    if (__any_sync(ALL_LANES, value != FILL_WORD))
        return false;
    misses += clock64() - start > job.miss_cycles;
    return true;
}

static __device__ uint32_t ring_line(const hot_line &job, uint32_t position)
{
    return HOT_LINE_COUNT + position % job.ring_lines;
}

/* Reads the rest of a gap, a line for each lane at a time, and waits for all of it. */
static __device__ bool stream(const hot_line &job, uint32_t start, uint32_t &value)
{
    uint32_t wrong_bits = 0;

#pragma unroll 1
    for (uint32_t i = HOT_LINE_COUNT + threadIdx.x; i < job.gap_lines; i += HOT_LINE_THREADS) {
        value = read_line(job, ring_line(job, start + i), value);
        wrong_bits |= value ^ FILL_WORD;
    }
    return !__any_sync(ALL_LANES, wrong_bits);
}

static __device__ bool time_hot_lines(const hot_line &job, uint32_t &value, uint32_t &misses)
{
#pragma unroll 1
    for (uint32_t line = 0; line < HOT_LINE_COUNT; line++)
        if (!time_line(job, line, value, misses))
            return false;
    return true;
}

/* Round 0 brings the hot lines and the code in, and is not counted. */
static __global__ void reuse_hot_line(hot_line job)
{
    hot_line_counts counts = {};
    uint32_t value = 0;

#pragma unroll 1
    for (uint32_t round = 0; round <= HOT_LINE_ROUNDS; round++) {
        uint32_t start = round * job.gap_lines;

        if (!time_line(job, ring_line(job, start), value, counts.control_misses) ||
            !stream(job, start, value) || !time_hot_lines(job, value, counts.hot_misses))
            break;
        counts.rounds = round;
        if (round == 0)
            counts = {};
    }
    if (threadIdx.x == 0)
        *job.counts = counts;
}

const void *const l1_reuse_kernel = (const void *)reuse_hot_line;
