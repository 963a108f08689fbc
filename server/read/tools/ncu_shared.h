#pragma once

#include "read/kernel.h"
#include "read/tools/ncu_metrics.h"

/* Sets the kernel's sizes of shared memory, which may have been rounded to Kbyte. The rest of the
 * kernel must have been set. */
void ncu_settle_shared(const struct figure figures[METRIC_COUNT], struct kernel *kernel);
