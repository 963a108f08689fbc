/* Whether a list of kernels can be taken for a whole build. */
#pragma once

#include "read/paste.h"

/* The key of a sentence that says why kernels or figures may be missing from {side:key}, or NULL.
 */
const char *gap_in(const struct paste *paste);
