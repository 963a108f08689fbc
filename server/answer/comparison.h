/* One launch on several GPUs. */
#pragma once

#include "contract/launch_json.h"

#define COMPARISON_MAX_GPUS 128

struct comparison {
    struct launch launch;
    size_t count;
    struct gpu gpus[COMPARISON_MAX_GPUS];
};

/* `gpus` is a list, or names with commas between; NULL stands for every architecture. A `gpu` in
 * the launch comes first. A GPU named twice is kept once. */
bool comparison_from_json(const json_t *launch, const json_t *gpus,
                          const struct device_finder *devices, struct comparison *comparison,
                          struct problem *problem);

/* A new {launch, results}. */
json_t *comparison_to_json(const struct language *language, const struct comparison *comparison);
