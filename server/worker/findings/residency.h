/* What a count of resident blocks says about a launch. */
#pragma once

#include "model/occupancy.h"
#include "worker/findings/clusters.h"
#include "worker/findings/timeline.h"

#define RESIDENCY_MAX_SMS 1024

struct residency {
    struct launch asked;
    struct launch built; /* what the stand-in kernel really has */
    int runtime_api;
    /* CUDA's name and words for its refusal, as constants; NULL if the launch ran. */
    const char *refusal, *refusal_text;
    int sm_count;                    /* the SMs that ran a block */
    double peaks[RESIDENCY_MAX_SMS]; /* the most blocks that each of them held at once */
    int moved_blocks;                /* that ended on another SM than they began on */
    struct timeline timeline;
    struct clusters clusters;
    struct cluster_launch cluster_launch;
};

/* The most blocks that any SM held at once. */
int residency_measured(const struct residency *residency);

/* Whether preemption, as by a desktop, may have spoilt the count. */
bool residency_is_disturbed(const struct gpu *gpu, const struct residency *residency);

void residency_report(const struct gpu *gpu, const struct residency *residency,
                      struct result *result);
