/* Works out a GPU's groups of SMs from what cudaOccupancyMaxActiveClusters answers. */
#pragma once

#include "model/gpu.h"

/* For the current device, which must have clusters. It makes a context, but runs no kernel.
 * False if CUDA fails, or if no groups explain its answers. */
bool sm_groups_find(struct gpu *gpu);
