/* One kernel for one architecture, or one profiled launch of it. */
#pragma once

#include "contract/launch_json.h"
#include "model/occupancy.h"

#define KERNEL_UNKNOWN LAUNCH_UNSET

/* The rows of the table in sources.c. */
enum source_id {
    SOURCE_PTXAS,
    SOURCE_NVLINK,
    SOURCE_CUOBJDUMP,
    SOURCE_ERRORS,
    SOURCE_NCU,
    SOURCE_DEVICE_BANNERS,
    SOURCE_DEVICE_QUERY,
    SOURCE_COUNT
};

/* What Nsight Compute says of a launch. Each figure is KERNEL_UNKNOWN where the paste lacks it. */
struct profile {
    double occupancy, achieved_occupancy; /* 0 to 1 */
    int64_t limits[RESOURCE_COUNT];
    int64_t shared_capacity; /* the one that the driver chose */
};

struct kernel {
    char *name, *display_name; /* owned; NULL if the paste has no name, or it is not mangled */
    enum source_id source;
    int line;
    int capability; /* as arch_find takes it; 0 if unknown */
    char suffix;
    /* Every member starts as KERNEL_UNKNOWN; the user's defaults fill what a reader leaves so.
     * Registers must be known, and no value may exceed what launch.h allows. */
    struct launch launch;
    int64_t spill_stores, spill_loads, stack_bytes;
    bool is_static_approximate, is_dynamic_approximate;
    struct profile profile;
};

/* A kernel of which nothing is known yet. */
struct kernel kernel_unknown(enum source_id source, int line);

/* False if its architecture is unknown, or not in the table. */
bool kernel_gpu(const struct kernel *kernel, struct gpu *gpu);

/* A new list of the launch fields that the tool printed rounded. */
json_t *kernel_approximate_fields(const struct kernel *kernel);
