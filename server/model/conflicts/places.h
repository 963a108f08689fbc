/* Where in its kernel an access is made. */
#pragma once

#include "model/conflicts/trace.h"
#include "model/conflicts/uses.h"

/* Reads the function into the flow, marks each place that has the access, and keeps the steps that
 * matter. If it lacks the access, that is put at the end of the block that best explains its names.
 */
void places_mark(struct flow *flow, const struct function *function, const struct trace *trace);
