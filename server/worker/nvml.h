/* Live facts from NVIDIA's management library, which may be absent or know only some of them. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Starts NVML on a thread, so that its start overlaps CUDA's. The other functions wait for it,
 * or start it themselves. Call all of them from one thread. */
void nvml_start(void);

/* A new array with one reading per GPU; empty without NVML. */
json_t *nvml_readings(void);

/* A new object {driver_version, sm_clock_mhz, memory_clock_mhz, busy}, null where unknown.
 * Call it while this process holds a context on that GPU. `uuid` may be NULL. */
json_t *nvml_conditions(const char *uuid, bool is_integrated);
