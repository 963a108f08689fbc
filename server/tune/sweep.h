/* Which caps each kernel is built with, and the rows that result. */
#pragma once

#include "tune/plan.h"

#define TUNE_MAX_CAPS 40

/* From the highest down: the highest cap that can launch, if it is above today's use, and the caps
 * at which occupancy steps. Those above today's use count only for a kernel that spills. */
size_t tune_caps_of(const struct kernel *kernel, int caps[TUNE_MAX_CAPS]);

/* Compiles the plan's builds, which have no caps yet, and adds a row for each kernel that matches.
 * The rows' launches may be changed before the next step. */
void tune_sweep_shipped(struct tune_plan *plan);

/* Compiles the caps of each row that has not failed, and adds their rows. */
void tune_sweep_caps(struct tune_plan *plan);

/* Adds the row of a build that is made or has failed, with the launch of an earlier row. NULL if
 * it is still waiting. */
struct tune_row *tune_add_capped_row(struct tune_plan *plan, size_t uncapped,
                                     struct tune_build *build);

/* Says what was assumed of the GPU and of block sizes. */
void tune_warn_of_assumptions(const struct tune_plan *plan);
