/* Finds the most shared memory that a block can have, by launching until CUDA refuses. */
#include "worker/findings/shared_limit.h"
#include "worker/probe.h"
#include "worker/probes/shared_limit_kernels.h"

#include <math.h>

/* The search starts from this many times what the SM is said to have. */
#define CEILING_FACTOR 4
/* While searching, a launch checks only its last bytes. The limit is then checked whole. */
#define TAIL_BYTES 256

struct search {
    const struct probe *probe;
    uint32_t *bytes_right;
    unsigned threads;
    bool opts_in;
};

/* The launch has the last word, so it is tried even if the opt-in was refused. */
static cudaError_t launch(const struct search *search, struct limit_job job)
{
    const void *kernel = search->opts_in ? limit_opt_in_kernel : limit_default_kernel;

    if (search->opts_in)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)job.to);

    cudaError_t status = cudaLaunchKernel(kernel, (dim3){1, 1, 1}, (dim3){search->threads, 1, 1},
                                          &(void *){&job}, job.to, NULL);

    cudaGetLastError();
    return status;
}

/* A refusal is an answer, and goes to *status. Any other error is a failure of the run. */
static bool try_size(const struct search *search, int64_t bytes, int64_t checked_bytes,
                     cudaError_t *status)
{
    const struct probe *probe = search->probe;
    struct limit_job job = {(uint32_t)max_of(0, bytes - checked_bytes), (uint32_t)bytes,
                            search->bytes_right};
    uint32_t right = 0;

    if (!probe_check(probe, cudaMemset(search->bytes_right, 0, sizeof right)))
        return false;
    *status = launch(search, job);
    if (probe_is_refusal(*status))
        return true;
    return probe_check(probe, *status) &&
           probe_fetch(probe, &right, search->bytes_right, sizeof right) &&
           (right == job.to - job.from || probe_fail_check(probe));
}

static bool find_limit(const struct search *search, struct launch_limit *limit)
{
    int64_t fits = 0, too_many = CEILING_FACTOR * search->probe->gpu->arch.shared_per_sm_max;
    cudaError_t status = cudaSuccess;

    while (too_many - fits > 1) {
        int64_t bytes = (fits + too_many) / 2;

        if (!try_size(search, bytes, TAIL_BYTES, &status))
            return false;
        if (status == cudaSuccess) {
            fits = bytes;
        } else {
            too_many = bytes;
            limit->error = cudaGetErrorName(status);
            limit->description = cudaGetErrorString(status);
        }
    }
    limit->bytes = (double)fits;
    return try_size(search, fits, fits, &status) && probe_check(search->probe, status);
}

static bool find_limits(const struct probe *probe, uint32_t *bytes_right,
                        struct shared_limit *limits)
{
    for (int i = 0; i < SHARED_LIMIT_BLOCK_SIZES; i++) {
        /* From one thread to the most, evenly on a logarithmic scale. */
        limits->threads[i] = round(pow(probe->gpu->arch.max_threads_per_block,
                                       (double)i / (SHARED_LIMIT_BLOCK_SIZES - 1)));

        unsigned threads = (unsigned)limits->threads[i];

        if (!find_limit(&(struct search){probe, bytes_right, threads, false}, &limits->plain[i]) ||
            !find_limit(&(struct search){probe, bytes_right, threads, true}, &limits->opt_in[i]))
            return false;
    }
    return true;
}

bool shared_limit_run(const struct probe *probe)
{
    struct shared_limit limits = {
        .reported_default_bytes = (double)probe_device_number(probe, "max_shared_per_block"),
        .reported_opt_in_bytes = (double)probe_device_number(probe, "max_shared_per_block_optin"),
    };
    uint32_t *bytes_right = NULL;
    bool ok = probe_check(probe, cudaMalloc((void **)&bytes_right, sizeof *bytes_right)) &&
              find_limits(probe, bytes_right, &limits);

    cudaFree(bytes_right);
    if (ok)
        shared_limit_report(&limits, probe->result);
    return ok;
}
