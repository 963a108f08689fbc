/* Any number of samples of a GPU's memory, as a short curve that keeps the peaks. */
#pragma once

#include "base/common.h"

#include <jansson.h>

struct memory_sample {
    int64_t time_us, bytes; /* from 0 to 2^53 */
};

/* A new item for paste->memory. The samples may be in any order, and there must be one. */
json_t *memory_curve_of(int device, const struct memory_sample *samples, size_t count);
