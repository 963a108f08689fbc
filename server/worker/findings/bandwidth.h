/* What rates of reading, writing and copying say about each level of memory. */
#pragma once

#include "worker/findings/plateaus.h"
#include "worker/findings/result.h"

/* Of 1, 2, 4 and so on words. */
#define BANDWIDTH_STRIDES 6

enum move {
    MOVE_READ,
    MOVE_READ_PAST_L1,
    MOVE_WRITE,
    MOVE_COPY,
    MOVE_COUNT,
};

struct rate {
    double gb_per_s;
    double spread; /* of its repeats, as statistics_spread gives it */
};

struct transfers {
    struct rate to_device, to_host;
};

struct bandwidth {
    double reported_l2_bytes;
    double peak_gb_per_s; /* of the memory's pins; NAN if unknown */
    int count;
    double bytes[CURVE_MAX_POINTS]; /* ascending */
    double curves[MOVE_COUNT][CURVE_MAX_POINTS];
    double buffer_bytes; /* what the next three were measured on */
    struct rate dram[MOVE_COUNT], cuda_memcpy, strided[BANDWIDTH_STRIDES];
    struct rate shared;
    struct transfers pinned, pageable;
    const char *transfers_error; /* why those failed, as a constant; NULL if they did not */
    bool is_integrated;
};

/* Whether buffer_bytes is far beyond L2. If not, `dram` and `cuda_memcpy` need no measuring. */
bool bandwidth_reaches_dram(const struct bandwidth *bandwidth);

/* A level that the curves do not show gets no figures. */
void bandwidth_report(const struct bandwidth *bandwidth, struct result *result);
