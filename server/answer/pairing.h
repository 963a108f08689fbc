/* Which kernel of one build is which of another. */
#pragma once

#include "read/paste.h"

/* A new array with the old kernel for each new one, or NULL for one that was added. Kernels pair by
 * mangled name and architecture. Where a name repeats, those that did not change pair first, and
 * the rest in their order. NULL if memory ran out. */
const struct kernel **pairing_of(const struct paste *old, const struct paste *new);

/* Whether the two take the same resources, as far as both are known. */
bool pairing_is_unchanged(const struct kernel *old, const struct kernel *new);
