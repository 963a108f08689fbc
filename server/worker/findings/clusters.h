/* What the counts of resident clusters say about the SMs that each size leaves idle. */
#pragma once

#include "worker/findings/result.h"

#define CLUSTERS_MAX_SIZE 32

/* With one block on each SM. Index 0 is for clusters of one block. */
struct clusters {
    int sm_count;
    int largest_size; /* 0 on a GPU without clusters */
    double held[CLUSTERS_MAX_SIZE];
    double runtime_api[CLUSTERS_MAX_SIZE]; /* what cudaOccupancyMaxActiveClusters answers */
    const char *error; /* why the count failed, as a constant; NULL if it did not */
};

/* Adds two plots and a sentence, or the reason why there are none, or nothing on a GPU without
 * clusters. */
void clusters_report(const struct clusters *clusters, struct result *result);

/* The user's own launch, in its clusters. */
struct cluster_launch {
    int size;                             /* 0 if it has none */
    int predicted, runtime_api, measured; /* clusters at once */
    int blocks_per_sm;                    /* the most that any SM held */
    bool has_groups;                      /* without them, the prediction is no exact figure */
};

/* Adds four figures and a sentence, or nothing for a launch without clusters. */
void clusters_report_launch(const struct cluster_launch *launch, struct result *result);
