#include "worker/probes/warm_up.h"

#include "worker/probes/warm_up_kernels.h"

/* About a millisecond at full speed, and under ten at an idle clock. */
#define BUSY_CYCLES 2000000
#define BUSY_THREADS 128
#define REPEATS 3

static bool queue_work(const struct probe *probe, void *cycles)
{
    return probe_launch(probe, warm_up_kernel, (unsigned)probe->gpu->sm_count, BUSY_THREADS,
                        cycles);
}

bool warm_up_run(const struct probe *probe, struct warm_up *warm_up)
{
    uint32_t cycles = BUSY_CYCLES;
    struct timing timing;

    *warm_up = (struct warm_up){(double)probe_device_number(probe, "max_sm_clock_mhz")};
    do {
        if (!probe_time(probe, REPEATS, queue_work, &cycles, &timing))
            return false;
    } while (warm_up_goes_on(warm_up, cycles / timing.ms / 1e3, (REPEATS + 1) * timing.ms));
    return true;
}
