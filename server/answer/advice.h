/* What to do next about a launch, in words and as fields to set. */
#pragma once

#include "contract/launch_json.h"
#include "model/occupancy.h"

/* A new object with advice, cautions, headroom, block_sizes and cuda. */
json_t *advice_to_json(const struct language *language, const struct scenario *scenario,
                       const struct occupancy *result);
