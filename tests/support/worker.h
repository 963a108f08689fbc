/* Runs the real $WARPFIT_BUILD/warpfit-gpu from a cmocka test. */
#pragma once

#include "support/document.h"

/* Gives later calls the fake driver and NVML of tests/gpu/fakes/. */
void worker_fake_host(const char *init_status, const char *driver_version, const char *sms);

/* Runs it with the arguments, which a shell splits, and requires the exit status. The document
 * lives until the next call. Skips the test if there is no worker. */
const json_t *worker_ask(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same for a run on one fake GPU of compute capability 9.0, by the worker that has the fake
 * runtime. `settings` are assignments to the fakes' variables, as a shell takes them. */
const json_t *worker_run_faked(int status, const char *settings, const char *probe);

/* Device 0, which lives until the program ends. Skips the test if it cannot run probes. */
const json_t *worker_require_gpu(void);
