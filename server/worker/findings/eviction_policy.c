#include "worker/findings/eviction_policy.h"

#include <math.h>

static double lru_misses(double gap, double cache_lines)
{
    return gap >= cache_lines;
}

/* A hit does not renew the line, so it goes once a cacheful of others has come in after it. */
static double fifo_misses(double gap, double cache_lines)
{
    return 1 / ceil(cache_lines / gap);
}

static double random_misses(double gap, double cache_lines)
{
    return 1 - pow(1 - 1 / cache_lines, gap);
}

const struct eviction_policy eviction_policies[EVICTION_COUNT] = {
    [EVICTION_LRU] = {"lru_model", "line.l1_reuse.lru", "finding.l1_reuse.lru", lru_misses},
    [EVICTION_FIFO] = {"fifo_model", "line.l1_reuse.fifo", "finding.l1_reuse.fifo", fifo_misses},
    [EVICTION_RANDOM] = {"random_model", "line.l1_reuse.random", "finding.l1_reuse.random",
                         random_misses},
};
