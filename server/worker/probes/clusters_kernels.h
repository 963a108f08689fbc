/* What the count of clusters shares with its kernel. */
#pragma once

#include <stdint.h>

/* In clusters, and zero before the launch. */
struct cluster_counters {
    uint32_t resident, peak, finished;
};

struct cluster_job {
    uint32_t size; /* blocks in a cluster */
    uint32_t hold_cycles;
    struct cluster_counters *counters;
};

/* Takes one struct cluster_job. One thread per block. */
extern const void *const clusters_kernel;
