/* The summary of a run of every probe. */
#pragma once

#include "worker/findings/result.h"

/* `parts` holds each probe's document, or {probe, error} where it failed. */
void all_report(const json_t *parts, double seconds, struct result *result);
