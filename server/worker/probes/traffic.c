#include "worker/probes/traffic.h"

#define SALT_STEP 0x632be5abU

static bool clear_mismatch(const struct probe *probe, const struct traffic *traffic)
{
    return probe_check(probe, cudaMemset(traffic->mismatch, 0, sizeof *traffic->mismatch));
}

static bool expect_mismatch(const struct probe *probe, const struct traffic *traffic, bool expected)
{
    uint32_t mismatch = 0;

    return probe_fetch(probe, &mismatch, traffic->mismatch, sizeof mismatch) &&
           (mismatch == expected || probe_fail_check(probe));
}

/* The control of every check: stale data must be caught. */
static bool catch_stale_data(const struct probe *probe, struct traffic *traffic)
{
    if (!clear_mismatch(probe, traffic) || !traffic_refill(probe, traffic, TRAFFIC_TILE_BYTES))
        return false;
    traffic_change_salt(traffic);
    return traffic_launch(probe, bandwidth_read_kernel, *traffic, TRAFFIC_TILE_BYTES, 1) &&
           expect_mismatch(probe, traffic, true) && clear_mismatch(probe, traffic);
}

bool traffic_open(const struct probe *probe, size_t unit, size_t *bytes, struct traffic *traffic)
{
    *traffic = (struct traffic){.rounds = 1, .stride = 1, .copy_threads = TRAFFIC_THREADS};
    if (!probe_check(probe, cudaMalloc((void **)&traffic->mismatch, sizeof *traffic->mismatch)) ||
        !probe_allocate(probe, unit, bytes, (void **)&traffic->source))
        return false;
    *bytes -= *bytes % unit;
    traffic->target = traffic->source + *bytes / 2;
    return catch_stale_data(probe, traffic);
}

void traffic_close(struct traffic *traffic)
{
    cudaFree(traffic->source);
    cudaFree(traffic->mismatch);
}

bool traffic_launch(const struct probe *probe, const void *kernel, struct traffic traffic,
                    size_t bytes, unsigned passes)
{
    bool copies = kernel == bandwidth_copy_kernel;
    size_t block_bytes = copies ? traffic.copy_threads * TRAFFIC_ELEMENT_BYTES : TRAFFIC_TILE_BYTES;
    dim3 grid = {(unsigned)(bytes / block_bytes), passes, 1};
    dim3 block = {copies ? traffic.copy_threads : TRAFFIC_THREADS, 1, 1};

    return probe_check(probe, cudaLaunchKernel(kernel, grid, block, (void *[]){&traffic}, 0, NULL));
}

void traffic_change_salt(struct traffic *traffic)
{
    traffic->salt += SALT_STEP;
}

bool traffic_refill(const struct probe *probe, struct traffic *traffic, size_t bytes)
{
    traffic_change_salt(traffic);
    return traffic_launch(probe, bandwidth_write_kernel, *traffic, bytes, 1);
}

bool traffic_check_reads(const struct probe *probe, const struct traffic *traffic)
{
    return expect_mismatch(probe, traffic, false);
}

bool traffic_check_copy(const struct probe *probe, const struct traffic *traffic, size_t bytes)
{
    struct traffic copy = *traffic;

    copy.source = traffic->target;
    return traffic_launch(probe, bandwidth_read_kernel, copy, bytes, 1) &&
           traffic_check_reads(probe, traffic);
}
