/* Choosing one row for each kernel, and the line or flag that gives it. */
#pragma once

#include "tune/plan.h"

/* Sets is_recommended, and the variants' `apply` and `message`. A timed row has `time_ratio`, and
 * a `spread` of its own and of the shipped row, which together are the noise. A line is offered
 * only once it has been compiled to the row's figures; else the row keeps the flag that built it.
 */
void tune_recommend(struct tune_plan *plan);
