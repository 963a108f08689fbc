#include "worker/probe.h"

#include "base/fields.h"
#include "worker/findings/statistics.h"
#include "worker/free_memory.h"

#include <stdio.h>

/* The errors that lie with the host or the build, for which there is a remedy to name. */
static const struct cause {
    cudaError_t status;
    const char *key;
} causes[] = {
    {cudaErrorMemoryAllocation, "worker.out_of_memory"},
    {cudaErrorUnsupportedPtxVersion, "worker.ptx_too_new"},
    {cudaErrorNoKernelImageForDevice, "worker.no_code"},
    {cudaErrorInvalidDeviceFunction, "worker.no_code"},
    {cudaErrorJitCompilerNotFound, "worker.no_compiler"},
    {cudaErrorJitCompilationDisabled, "worker.compiler_off"},
    {cudaErrorCallRequiresNewerDriver, "worker.driver_lacks_call"},
    {cudaErrorDevicesUnavailable, "worker.gpu_taken"},
    {cudaErrorLaunchTimeout, "worker.watchdog"},
};

static const char *key_of(cudaError_t status)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].status == status)
            return causes[i].key;
    return "worker.cuda_error";
}

static bool fail(const struct probe *probe, const char *code, const char *error,
                 const struct sentence *sentence)
{
    if (!probe->optional_error)
        return problem_set(probe->problem, 500, code, sentence);
    *probe->optional_error = error;
    return false;
}

bool probe_is_refusal(cudaError_t status)
{
    return status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration ||
           status == cudaErrorLaunchOutOfResources || status == cudaErrorInvalidClusterSize;
}

bool probe_check(const struct probe *probe, cudaError_t status)
{
    const json_t *device = probe->device;

    return status == cudaSuccess ||
           fail(probe, status == cudaErrorMemoryAllocation ? "out_of_memory" : "cuda_error",
                cudaGetErrorName(status),
                SENTENCE(key_of(status), TEXT("error", cudaGetErrorName(status)),
                         TEXT("description", cudaGetErrorString(status)),
                         TEXT("capability", fields_get_text(device, "compute_capability")),
                         TEXT("driver", fields_get_text(device, "cuda_driver_version")),
                         TEXT("runtime", fields_get_text(device, "cuda_runtime_version"))));
}

struct probe probe_optional(const struct probe *probe, const char **error)
{
    struct probe optional = *probe;

    optional.optional_error = error;
    return optional;
}

int64_t probe_parameter(const struct probe *probe, const char *name)
{
    return json_integer_value(json_object_get(probe->parameters, name));
}

int64_t probe_device_number(const struct probe *probe, const char *name)
{
    return json_integer_value(json_object_get(probe->device, name));
}

bool probe_device_flag(const struct probe *probe, const char *name)
{
    return json_is_true(json_object_get(probe->device, name));
}

/* What is free is an estimate: a page cache may not give way, and others allocate meanwhile. */
bool probe_allocate(const struct probe *probe, size_t min_bytes, size_t *bytes, void **buffer)
{
    size_t free_bytes = 0;

    if (!probe_check(probe, free_memory_bytes(probe_device_flag(probe, "integrated"), &free_bytes)))
        return false;
    if (*bytes > free_bytes / 2)
        *bytes = free_bytes / 2;
    for (; *bytes >= min_bytes; *bytes /= 2) {
        cudaError_t status = cudaMalloc(buffer, *bytes);

        if (status != cudaErrorMemoryAllocation)
            return probe_check(probe, status);
    }
    return probe_check(probe, cudaErrorMemoryAllocation);
}

bool probe_launch(const struct probe *probe, const void *kernel, unsigned blocks, unsigned threads,
                  void *argument)
{
    return probe_launch_shared(probe, kernel, blocks, threads, 0, argument);
}

bool probe_launch_shared(const struct probe *probe, const void *kernel, unsigned blocks,
                         unsigned threads, size_t dynamic_bytes, void *argument)
{
    return probe_check(probe, cudaLaunchKernel(kernel, (dim3){blocks, 1, 1}, (dim3){threads, 1, 1},
                                               &argument, dynamic_bytes, NULL));
}

static bool read_events(const struct probe *probe, const cudaEvent_t *events, int repeats,
                        struct timing *timing)
{
    double times[PROBE_MAX_REPEATS];

    if (!probe_check(probe, cudaEventSynchronize(events[repeats])))
        return false;
    for (int i = 0; i < repeats; i++) {
        float ms = 0;

        if (!probe_check(probe, cudaEventElapsedTime(&ms, events[i], events[i + 1])))
            return false;
        times[i] = ms;
    }
    *timing = (struct timing){statistics_median(times, repeats), statistics_spread(times, repeats)};
    return true;
}

bool probe_time(const struct probe *probe, int repeats,
                bool (*queue_work)(const struct probe *probe, void *context), void *context,
                struct timing *timing)
{
    cudaEvent_t events[PROBE_MAX_REPEATS + 1] = {0};
    bool ok = true;

    repeats = (int)min_of(repeats, PROBE_MAX_REPEATS);
    for (int i = 0; ok && i <= repeats; i++)
        ok = probe_check(probe, cudaEventCreate(&events[i]));
    for (int i = 0; ok && i <= repeats; i++)
        ok = queue_work(probe, context) && probe_check(probe, cudaEventRecord(events[i], NULL));
    ok = ok && read_events(probe, events, repeats, timing);
    for (int i = 0; i <= repeats && events[i]; i++)
        cudaEventDestroy(events[i]);
    return ok;
}

bool probe_fetch(const struct probe *probe, void *host, const void *device, size_t bytes)
{
    return probe_check(probe, cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

bool probe_fail_check(const struct probe *probe)
{
    return fail(probe, "check_failed", "check_failed", PHRASE("worker.check_failed"));
}

void probe_progress(const struct probe *probe, double done)
{
    if (probe->shows_progress)
        fprintf(stderr, "{\"progress\":%.3f}\n",
                ((double)probe->place + done) / (double)probe->places);
}
