/* One recording from those of several processes, ranks or hosts. */
#pragma once

#include "read/paste.h"

/* Sums the timed kernels that are the same launch, and the copies of one kind. A merged median is
 * the median of the medians, each counted once for each of its launches. */
void paste_merge_launches(struct paste *paste);

/* Numbers the processes of the memory curves from `first` on after those before. */
void paste_renumber_processes(struct paste *paste, size_t first);
