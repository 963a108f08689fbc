/* Reads where __shared__ arrays lie, and counts a grid's threads in three kinds of counter. */
#include "worker/findings/shared_scope.h"
#include "worker/probe.h"
#include "worker/probes/shared_scope_kernels.h"

#define THREADS 128
#define BLOCKS_PER_SM 4

_Static_assert(SCOPE_KERNEL_ARRAYS == SCOPE_ARRAYS, "the findings name each array of the kernel");

static bool run_kernels(const struct probe *probe, struct scope_output *buffer,
                        const struct shared_scope *scope, struct scope_output *output)
{
    *output = (struct scope_output){.shared_least = UINT32_MAX};
    return probe_check(probe, cudaMemcpy(buffer, output, sizeof *output, cudaMemcpyHostToDevice)) &&
           probe_launch_shared(probe, scope_arrays_kernel, 1, 1, SCOPE_DYNAMIC_BYTES, &buffer) &&
           probe_launch(probe, scope_counters_kernel, (unsigned)scope->blocks, THREADS, &buffer) &&
           probe_fetch(probe, output, buffer, sizeof *output) &&
           (output->atomic_count == (uint32_t)scope->blocks * THREADS || probe_fail_check(probe));
}

static bool measure(const struct probe *probe, struct scope_output *buffer,
                    struct shared_scope *scope)
{
    struct scope_output output;

    if (!run_kernels(probe, buffer, scope, &output))
        return false;
    for (int i = 0; i < SCOPE_ARRAYS; i++)
        scope->arrays[i] = (struct scope_array){output.arrays[i].address, output.arrays[i].bytes,
                                                output.arrays[i].overwritten_bytes};
    scope->shared_least = output.shared_least;
    scope->shared_most = output.shared_most;
    scope->atomic_count = output.atomic_count;
    scope->racy_count = output.racy_count;
    return true;
}

bool shared_scope_run(const struct probe *probe)
{
    struct shared_scope scope = {.blocks = probe->gpu->sm_count * BLOCKS_PER_SM,
                                 .threads = THREADS};
    struct scope_output *buffer = NULL;
    bool ok = probe_check(probe, cudaMalloc((void **)&buffer, sizeof *buffer)) &&
              measure(probe, buffer, &scope);

    cudaFree(buffer);
    if (ok)
        shared_scope_report(&scope, probe->result);
    return ok;
}
