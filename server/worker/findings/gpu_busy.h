/* Whether anything but this worker is using a card. */
#pragma once

#include <stdbool.h>

/* What NVML shows while the worker holds its context. Process ids are left out on purpose:
 * in a container they belong to another namespace, and never equal ours. */
struct gpu_processes {
    unsigned compute_processes;
    unsigned graphics_processes;
    unsigned long long unlisted_bytes; /* in use beyond the one listed process */
    bool knows_unlisted;
};

enum gpu_busy {
    GPU_BUSY_UNKNOWN,
    GPU_BUSY_NO,
    GPU_BUSY_YES,
};

enum gpu_busy gpu_busy_from(const struct gpu_processes *users);
