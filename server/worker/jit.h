/* Kernels that the driver compiles from PTX while we run. They are handled through the driver API,
 * since the runtime takes no such kernel before CUDA 12.8. Results are the runtime's error codes,
 * which have the driver's numbers. The calling thread needs a current context. */
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

struct jit_kernel {
    CUmodule module;
    CUfunction function;
};

/* Starts reading the driver's compiler from disk on a thread, to overlap the context's start. */
void jit_prefetch(void);

/* Call jit_unload afterwards, whatever the outcome. The rest need a kernel that has loaded. */
cudaError_t jit_load(struct jit_kernel *kernel, const char *ptx, const char *entry);
void jit_unload(struct jit_kernel *kernel);

cudaError_t jit_get(const struct jit_kernel *kernel, CUfunction_attribute attribute, int *value);
cudaError_t jit_set(const struct jit_kernel *kernel, CUfunction_attribute attribute, int value);
cudaError_t jit_prefer_cache(const struct jit_kernel *kernel, CUfunc_cache preference);

struct jit_shape {
    unsigned blocks;
    unsigned block_dims[3];
    unsigned dynamic_shared;
    unsigned cluster; /* blocks in a cluster, or 0 */
};

/* What cudaOccupancyMaxActiveBlocksPerMultiprocessor answers. */
cudaError_t jit_occupancy(const struct jit_kernel *kernel, const struct jit_shape *shape,
                          int *blocks_per_sm);
/* What cudaOccupancyMaxActiveClusters answers. */
cudaError_t jit_clusters(const struct jit_kernel *kernel, const struct jit_shape *shape, int *held);
cudaError_t jit_launch(const struct jit_kernel *kernel, const struct jit_shape *shape,
                       void **arguments);
