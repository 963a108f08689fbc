/* Times reads, writes and copies over growing working sets, and transfers to and from the host. */
#include "worker/findings/bandwidth.h"
#include "worker/probes/checked_buffers.h"

#include <math.h>
#include <stdlib.h>

#define MAX_BUFFER_BYTES (2048 * MIB)
/* A copy splits its working set in two. */
#define SET_UNIT (2L * BANDWIDTH_TILE_BYTES)
#define SIZES_PER_DOUBLING 2
/* Up to here a read may come from L1, which is done with a tile sooner than a block can start. */
#define MAX_L1_SET_BYTES (512 * KIB)
#define L1_ROUNDS 32
#define SHARED_ROUNDS 256
#define MIN_COPY_THREADS 256
/* Enough to hide the start of a transfer. Pinning more would take longer than all the timing. */
#define HOST_BYTES (32 * MIB)

/* A launch passes over its working set until it has moved this much, so that its start and its
 * last, partly filled wave hardly count. */
struct effort {
    int64_t bytes_per_sm;
    int repeats;
};

static const struct effort SWEEP = {16 * MIB, 3}, ON_CHIP = {64 * MIB, 3},
                           HEADLINE = {64 * MIB, 11};
static const struct effort ONE_PASS = {0, 5};

/* A kernel over `bytes` of the source or, without one, a cudaMemcpy from it to the target. */
struct work {
    const void *kernel;
    struct checked_buffers buffers;
    size_t bytes;
    bool counts_twice; /* a copy within the device both reads and writes each byte there */
    unsigned passes;
};

static bool queue_work(const struct probe *probe, void *context)
{
    const struct work *work = context;
    bool ok = true;

    if (work->kernel)
        return buffers_launch(probe, work->kernel, work->buffers, work->bytes, work->passes);
    for (unsigned pass = 0; ok && pass < work->passes; pass++)
        ok = probe_check(probe, cudaMemcpyAsync(work->buffers.target, work->buffers.source,
                                                work->bytes, cudaMemcpyDefault, NULL));
    return ok;
}

static bool time_work(const struct probe *probe, struct work work, struct effort effort,
                      struct rate *rate)
{
    int64_t pass_bytes = (int64_t)work.bytes * work.buffers.rounds * (work.counts_twice ? 2 : 1);
    int64_t passes = effort.bytes_per_sm * probe->gpu->sm_count / pass_bytes;
    struct timing timing;

    work.passes = (unsigned)max_of(1, min_of(passes, probe->gpu->arch.max_grid_dims[1]));
    if (!probe_time(probe, effort.repeats, queue_work, &work, &timing))
        return false;
    *rate = (struct rate){(double)pass_bytes * work.passes / timing.ms / 1e6, timing.spread};
    return true;
}

static bool time_read(const struct probe *probe, struct checked_buffers buffers, size_t bytes,
                      struct effort effort, struct rate *rate)
{
    if (bytes <= MAX_L1_SET_BYTES) {
        buffers.rounds = L1_ROUNDS;
        effort = ON_CHIP;
    }
    return time_work(probe, (struct work){bandwidth_read_kernel, buffers, bytes}, effort, rate);
}

/* The reads check what the write left, and the copy's target is read back. */
static bool time_moves(const struct probe *probe, struct checked_buffers *buffers, size_t bytes,
                       size_t copied_bytes, struct effort effort, struct rate rates[MOVE_COUNT])
{
    buffers_change_salt(buffers);
    return time_work(probe, (struct work){bandwidth_write_kernel, *buffers, bytes}, effort,
                     &rates[MOVE_WRITE]) &&
           time_read(probe, *buffers, bytes, effort, &rates[MOVE_READ]) &&
           time_work(probe, (struct work){bandwidth_read_past_l1_kernel, *buffers, bytes}, SWEEP,
                     &rates[MOVE_READ_PAST_L1]) &&
           time_work(probe, (struct work){bandwidth_copy_kernel, *buffers, copied_bytes, true},
                     effort, &rates[MOVE_COPY]) &&
           buffers_check_copy(probe, buffers, copied_bytes);
}

/* Even two cards with one chip differ in which block size copies fastest. */
static bool choose_copy_threads(const struct probe *probe, struct checked_buffers *buffers,
                                size_t bytes)
{
    struct work work = {bandwidth_copy_kernel, *buffers, bytes, true};
    double best = 0;

    for (int threads = MIN_COPY_THREADS; threads <= probe->gpu->arch.max_threads_per_block;
         threads *= 2) {
        struct rate rate;

        work.buffers.copy_threads = (uint32_t)threads;
        if (!time_work(probe, work, SWEEP, &rate))
            return false;
        if (rate.gb_per_s > best)
            buffers->copy_threads = work.buffers.copy_threads;
        best = fmax(best, rate.gb_per_s);
    }
    return true;
}

static bool add_working_set(const struct probe *probe, struct checked_buffers *buffers,
                            size_t bytes, struct bandwidth *bandwidth)
{
    struct rate rates[MOVE_COUNT];

    if (!time_moves(probe, buffers, bytes, bytes / 2, SWEEP, rates))
        return false;
    for (int move = 0; move < MOVE_COUNT; move++)
        bandwidth->curves[move][bandwidth->count] = rates[move].gb_per_s;
    bandwidth->bytes[bandwidth->count++] = (double)bytes;
    return true;
}

static bool sweep(const struct probe *probe, struct checked_buffers *buffers, size_t max_bytes,
                  struct bandwidth *bandwidth)
{
    int steps = (int)ceil(SIZES_PER_DOUBLING * log2((double)max_bytes / SET_UNIT));
    size_t last = 0;

    for (int step = 0; step <= steps; step++) {
        int64_t units = lround(exp2((double)step / SIZES_PER_DOUBLING));
        size_t bytes = (size_t)min_of(units * SET_UNIT, (int64_t)max_bytes);

        if (bytes > last && !add_working_set(probe, buffers, bytes, bandwidth))
            return false;
        last = bytes;
        probe_progress(probe, (double)step / steps / 2);
    }
    return true;
}

static bool time_dram(const struct probe *probe, struct checked_buffers *buffers, size_t bytes,
                      struct bandwidth *bandwidth)
{
    /* Buffers that fit in a cache would take thousands of calls, and say nothing of DRAM. */
    if (!bandwidth_reaches_dram(bandwidth))
        return true;
    return time_moves(probe, buffers, bytes, bytes, HEADLINE, bandwidth->dram) &&
           buffers_refill(probe, buffers, bytes) &&
           time_work(probe, (struct work){NULL, *buffers, bytes, true}, HEADLINE,
                     &bandwidth->cuda_memcpy) &&
           buffers_check_copy(probe, buffers, bytes);
}

static bool time_shared(const struct probe *probe, struct checked_buffers buffers,
                        struct rate *rate)
{
    buffers.rounds = SHARED_ROUNDS;
    return time_work(probe, (struct work){bandwidth_shared_kernel, buffers, BANDWIDTH_TILE_BYTES},
                     ON_CHIP, rate) &&
           buffers_check_reads(probe, &buffers);
}

/* Every stride spans the whole buffer, and only the words asked for count. */
static bool time_strides(const struct probe *probe, struct checked_buffers buffers, size_t bytes,
                         struct rate rates[BANDWIDTH_STRIDES])
{
    bool ok = buffers_launch(probe, bandwidth_write_words_kernel, buffers, bytes, 1);

    for (int i = 0; ok && i < BANDWIDTH_STRIDES; i++) {
        buffers.stride = 1U << i;
        ok = time_work(probe, (struct work){bandwidth_read_words_kernel, buffers, bytes >> i},
                       ONE_PASS, &rates[i]);
    }
    return ok && buffers_check_reads(probe, &buffers);
}

/* The data goes to the host and comes back to the target, which checks both ways at once. */
static bool time_round_trip(const struct probe *probe, struct checked_buffers *buffers, void *host,
                            size_t bytes, struct transfers *transfers)
{
    const struct checked_buffers down = {buffers->source, host, .rounds = 1};
    const struct checked_buffers up = {host, buffers->target, .rounds = 1};

    return buffers_refill(probe, buffers, bytes) &&
           time_work(probe, (struct work){NULL, down, bytes}, ONE_PASS, &transfers->to_host) &&
           time_work(probe, (struct work){NULL, up, bytes}, ONE_PASS, &transfers->to_device) &&
           buffers_check_copy(probe, buffers, bytes);
}

/* Some hosts, such as WSL2, ration pinned memory. */
static bool time_host(const struct probe *probe, struct checked_buffers *buffers, size_t bytes,
                      struct bandwidth *bandwidth)
{
    void *pageable = malloc(bytes), *pinned = NULL;
    const struct probe optional = probe_optional(probe, &bandwidth->transfers_error);
    bool ok = !probe_check(&optional,
                           pageable ? cudaMallocHost(&pinned, bytes) : cudaErrorMemoryAllocation) ||
              (time_round_trip(probe, buffers, pinned, bytes, &bandwidth->pinned) &&
               time_round_trip(probe, buffers, pageable, bytes, &bandwidth->pageable));

    cudaFreeHost(pinned);
    free(pageable);
    return ok;
}

static bool measure(const struct probe *probe, struct checked_buffers *buffers, size_t buffer_bytes,
                    struct bandwidth *bandwidth)
{
    int64_t max_bytes = min_of(probe_parameter(probe, "max_bytes"), (int64_t)buffer_bytes);
    size_t half = buffer_bytes / 2;

    if (!buffers_refill(probe, buffers, half) || !choose_copy_threads(probe, buffers, half) ||
        !sweep(probe, buffers, (size_t)(max_bytes - max_bytes % SET_UNIT), bandwidth) ||
        !time_dram(probe, buffers, half, bandwidth))
        return false;
    probe_progress(probe, 0.8);
    return time_shared(probe, *buffers, &bandwidth->shared) &&
           time_strides(probe, *buffers, half, bandwidth->strided) &&
           time_host(probe, buffers, (size_t)min_of(HOST_BYTES, (int64_t)half), bandwidth);
}

bool bandwidth_run(const struct probe *probe)
{
    const json_t *peak = json_object_get(probe->device, "peak_bandwidth_gb_per_s");
    struct bandwidth bandwidth = {
        .reported_l2_bytes = (double)probe_device_number(probe, "l2_bytes"),
        .peak_gb_per_s = json_is_number(peak) ? json_number_value(peak) : NAN,
        .is_integrated = probe_device_flag(probe, "integrated"),
    };
    struct checked_buffers buffers;
    size_t bytes = (size_t)min_of(2 * probe_parameter(probe, "max_bytes"), MAX_BUFFER_BYTES);
    bool ok = buffers_open(probe, 2 * MIB, &bytes, &buffers);

    bandwidth.buffer_bytes = (double)bytes / 2;
    ok = ok && measure(probe, &buffers, bytes, &bandwidth);
    buffers_close(&buffers);
    if (ok)
        bandwidth_report(&bandwidth, probe->result);
    return ok;
}
