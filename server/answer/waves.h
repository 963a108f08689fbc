/* How the grid runs on the whole GPU, in figures and words. */
#pragma once

#include "contract/launch_json.h"
#include "model/occupancy.h"

/* Null for a launch that cannot run, and where the number of SMs is unknown. */
json_t *waves_to_json(const struct language *language, const struct scenario *scenario,
                      const struct occupancy *result);
