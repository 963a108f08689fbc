/* The metrics of Nsight Compute that describe a launch, and how their values are printed. */
#pragma once

#include "base/common.h"

enum metric {
    METRIC_THREADS,
    METRIC_GRID,
    METRIC_REGISTERS,
    METRIC_STATIC_SHARED,
    METRIC_DYNAMIC_SHARED,
    METRIC_SHARED_CAPACITY,
    METRIC_CACHE_PREFERENCE,
    METRIC_BARRIERS,
    METRIC_CLUSTER, /* 0 for a launch without clusters */
    METRIC_SM_COUNT,
    METRIC_DEVICE_SM_COUNT, /* a launch may have been given fewer */
    METRIC_MAJOR,
    METRIC_MINOR,
    METRIC_DEVICE, /* read as the compute capability of the device that is named */
    METRIC_OCCUPANCY,
    METRIC_ACHIEVED_OCCUPANCY,
    METRIC_LIMIT_BLOCKS, /* these five in the order of enum resource */
    METRIC_LIMIT_WARPS,
    METRIC_LIMIT_REGISTERS,
    METRIC_LIMIT_SHARED,
    METRIC_LIMIT_BARRIERS,
    METRIC_COUNT
};

/* The columns of a summary of several launches. */
enum statistic {
    STATISTIC_MINIMUM,
    STATISTIC_MAXIMUM,
    STATISTIC_AVERAGE,
    STATISTIC_COUNT
};

/* One metric's value, as read. */
struct figure {
    int line; /* 0 if the paste lacks the metric */
    bool is_valid;
    bool is_raw;     /* it went by its raw name, not its label */
    bool is_varying; /* it differs between the launches of a summary */
    bool lacks_unit; /* a size whose unit had to be guessed */
    int64_t value;   /* sizes in bytes, and percentages in hundredths */
    int64_t margin;  /* how far a rounded size may be from the value */
};

const char *ncu_metric_label(enum metric metric);

/* Takes a label, a raw name or "label (raw name)". */
bool ncu_scan_metric(const char **at, enum metric *metric, bool *is_raw);

/* Takes a unit if there is one. Returns its size in bytes; 0 for any other unit, or none. */
int64_t ncu_scan_unit(const char **at);

/* Takes one value. The figure's line is left to the caller. */
struct figure ncu_scan_figure(const char **at, enum metric metric, int64_t unit);

/* The figures of the most demanding launch of a summary. */
struct figure ncu_summarise(enum metric metric, const struct figure figures[STATISTIC_COUNT]);
