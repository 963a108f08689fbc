/* What became of one kernel between two builds, and whether that is worse. */
#pragma once

#include "read/kernel.h"

/* In the order shown. */
enum change_kind {
    CHANGE_FAILS,
    CHANGE_LOST,
    CHANGE_SPILLS,
    CHANGE_NOT_CHECKED,
    CHANGE_GAINED,
    CHANGE_OTHER,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_NONE,
    CHANGE_KIND_COUNT
};

extern const char *const change_kind_names[CHANGE_KIND_COUNT];

enum outcome {
    OUTCOME_WORSE,
    OUTCOME_UNKNOWN,
    OUTCOME_FINE,
    OUTCOME_COUNT
};

struct change {
    const struct kernel *before, *after; /* either may be NULL */
    enum change_kind kind;
    enum outcome outcome;
    const char *key; /* of its message, which takes `blocks` as n */
    double gain;     /* in occupancy */
    int blocks;      /* won or lost, where both sides have one block size; else 0 */
};

/* `exempt` is the set of aspects (read/rules.h) that cannot make it worse or unknown. */
struct change change_of(const struct kernel *before, const struct kernel *after, unsigned exempt);

/* The later median time over the earlier; 0 unless both kernels were timed. */
double change_time_ratio(const struct kernel *before, const struct kernel *after);

/* For qsort. */
int change_worst_first(const void *left, const void *right);
