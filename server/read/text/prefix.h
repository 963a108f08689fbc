/* What quoting, build tools and CI put before a line. */
#pragma once

#include "base/common.h"

/* The line after all its prefixes, with the indentation that it had without them. */
const char *prefix_skip(const char *line);

/* Skips only those that `first` has too: the rest of a wrapped matmul<16> may look like one. */
const char *prefix_skip_shared(const char *line, const char *first);
