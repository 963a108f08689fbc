/* How much memory the current device could be given. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

cudaError_t free_memory_bytes(bool is_integrated, size_t *bytes);
