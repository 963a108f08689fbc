/* The line or flag that gives a row. */
#pragma once

#include "tune/plan.h"

/* Gives each row that is not as shipped its `apply`. For a recommended row it tries a line that
 * caps that kernel alone, and adds to the message how to use it. */
void tune_add_what_to_apply(struct tune_plan *plan);
