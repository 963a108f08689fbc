#include "worker/probes/checked_buffers.h"

#define SALT_STEP 0x632be5abU

static bool clear_mismatch(const struct probe *probe, const struct checked_buffers *buffers)
{
    return probe_check(probe, cudaMemset(buffers->mismatch, 0, sizeof *buffers->mismatch));
}

static bool expect_mismatch(const struct probe *probe, const struct checked_buffers *buffers,
                            bool expected)
{
    uint32_t mismatch = 0;

    return probe_fetch(probe, &mismatch, buffers->mismatch, sizeof mismatch) &&
           (mismatch == expected || probe_fail_check(probe));
}

/* The control of every check: stale data must be caught. */
static bool catch_stale_data(const struct probe *probe, struct checked_buffers *buffers)
{
    if (!clear_mismatch(probe, buffers) || !buffers_refill(probe, buffers, BANDWIDTH_TILE_BYTES))
        return false;
    buffers_change_salt(buffers);
    return buffers_launch(probe, bandwidth_read_kernel, *buffers, BANDWIDTH_TILE_BYTES, 1) &&
           expect_mismatch(probe, buffers, true) && clear_mismatch(probe, buffers);
}

bool buffers_open(const struct probe *probe, size_t unit, size_t *bytes,
                  struct checked_buffers *buffers)
{
    *buffers =
        (struct checked_buffers){.rounds = 1, .stride = 1, .copy_threads = BANDWIDTH_THREADS};
    if (!probe_check(probe, cudaMalloc((void **)&buffers->mismatch, sizeof *buffers->mismatch)) ||
        !probe_allocate(probe, unit, bytes, (void **)&buffers->source))
        return false;
    *bytes -= *bytes % unit;
    buffers->target = buffers->source + *bytes / 2;
    return catch_stale_data(probe, buffers);
}

void buffers_close(struct checked_buffers *buffers)
{
    cudaFree(buffers->source);
    cudaFree(buffers->mismatch);
}

bool buffers_launch(const struct probe *probe, const void *kernel, struct checked_buffers buffers,
                    size_t bytes, unsigned passes)
{
    bool copies = kernel == bandwidth_copy_kernel;
    size_t block_bytes =
        copies ? buffers.copy_threads * BANDWIDTH_ELEMENT_BYTES : BANDWIDTH_TILE_BYTES;
    dim3 grid = {(unsigned)(bytes / block_bytes), passes, 1};
    dim3 block = {copies ? buffers.copy_threads : BANDWIDTH_THREADS, 1, 1};

    return probe_check(probe, cudaLaunchKernel(kernel, grid, block, (void *[]){&buffers}, 0, NULL));
}

void buffers_change_salt(struct checked_buffers *buffers)
{
    buffers->salt += SALT_STEP;
}

bool buffers_refill(const struct probe *probe, struct checked_buffers *buffers, size_t bytes)
{
    buffers_change_salt(buffers);
    return buffers_launch(probe, bandwidth_write_kernel, *buffers, bytes, 1);
}

bool buffers_check_reads(const struct probe *probe, const struct checked_buffers *buffers)
{
    return expect_mismatch(probe, buffers, false);
}

bool buffers_check_copy(const struct probe *probe, const struct checked_buffers *buffers,
                        size_t bytes)
{
    struct checked_buffers copy = *buffers;

    copy.source = buffers->target;
    return buffers_launch(probe, bandwidth_read_kernel, copy, bytes, 1) &&
           buffers_check_reads(probe, buffers);
}
