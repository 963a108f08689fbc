/* Which kernel of one build is which of another. */
#pragma once

#include "read/paste.h"

/* A new array with the old kernel for each new one, or NULL for one that was added. Kernels pair by
 * mangled name, less nvcc's hashes, and by architecture. Where that repeats, the file, the
 * configuration and the figures decide. NULL if memory ran out. */
const struct kernel **pairing_of(const struct paste *old, const struct paste *new);
