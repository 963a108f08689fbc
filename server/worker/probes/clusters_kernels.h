/* What the count of clusters shares with its kernel. */
#pragma once

#include <stdint.h>

/* In clusters, and zero before the launch. */
struct cluster_tally {
    uint32_t resident, peak, finished;
};

struct cluster_job {
    uint32_t size; /* blocks in a cluster */
    uint32_t hold_cycles;
    struct cluster_tally *tally;
};

#ifdef __cplusplus
extern "C" {
#endif

/* Takes one struct cluster_job. One thread per block. */
extern const void *const clusters_kernel;

#ifdef __cplusplus
}
#endif
