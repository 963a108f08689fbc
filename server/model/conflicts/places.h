/* Where in its kernel an access is made. */
#pragma once

#include "model/conflicts/trace.h"
#include "model/conflicts/uses.h"

/* Reads the function that makes the access into the flow, marks each place that has it,
 * and keeps the steps that matter. An access that the source lacks is put at the end of the block
 * that best explains its names. */
void places_mark(struct flow *flow, const struct uses *uses, const struct trace *trace);
