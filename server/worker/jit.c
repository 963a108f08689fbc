#include "worker/jit.h"

#include <dlfcn.h>
#include <pthread.h>

#include "worker/driver.h"
#include "worker/library.h"

static struct api {
    __typeof__(cuModuleLoadData) *load;
    __typeof__(cuModuleUnload) *unload;
    __typeof__(cuModuleGetFunction) *find;
    __typeof__(cuFuncGetAttribute) *get;
    __typeof__(cuFuncSetAttribute) *set;
    __typeof__(cuFuncSetCacheConfig) *prefer_cache;
    __typeof__(cuOccupancyMaxActiveBlocksPerMultiprocessor) *occupancy;
    __typeof__(cuLaunchKernel) *launch;
    __typeof__(cuLaunchKernelEx) *launch_clusters;
    __typeof__(cuOccupancyMaxActiveClusters) *clusters;
} api;

static const struct symbol symbols[] = {
    {"cuModuleLoadData", offsetof(struct api, load), false},
    {"cuModuleUnload", offsetof(struct api, unload), false},
    {"cuModuleGetFunction", offsetof(struct api, find), false},
    {"cuFuncGetAttribute", offsetof(struct api, get), false},
    {"cuFuncSetAttribute", offsetof(struct api, set), false},
    {"cuFuncSetCacheConfig", offsetof(struct api, prefer_cache), false},
    {"cuOccupancyMaxActiveBlocksPerMultiprocessor", offsetof(struct api, occupancy), false},
    {"cuLaunchKernel", offsetof(struct api, launch), false},
    {"cuLaunchKernelEx", offsetof(struct api, launch_clusters), true},
    {"cuOccupancyMaxActiveClusters", offsetof(struct api, clusters), true},
    {0},
};

static void *open_compiler(void *unused)
{
    (void)unused;
    return dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY);
}

void jit_prefetch(void)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, open_compiler, NULL) == 0)
        pthread_detach(thread);
}

cudaError_t jit_load(struct jit_kernel *kernel, const char *ptx, const char *entry)
{
    *kernel = (struct jit_kernel){0};
    if (!library_load(DRIVER_LIBRARY, symbols, &api))
        return cudaErrorInsufficientDriver;

    CUresult status = api.load(&kernel->module, ptx);

    if (status == CUDA_SUCCESS)
        status = api.find(&kernel->function, kernel->module, entry);
    return (cudaError_t)status;
}

void jit_unload(struct jit_kernel *kernel)
{
    if (kernel->module)
        api.unload(kernel->module);
    *kernel = (struct jit_kernel){0};
}

cudaError_t jit_get(const struct jit_kernel *kernel, CUfunction_attribute attribute, int *value)
{
    return (cudaError_t)api.get(value, attribute, kernel->function);
}

cudaError_t jit_set(const struct jit_kernel *kernel, CUfunction_attribute attribute, int value)
{
    return (cudaError_t)api.set(kernel->function, attribute, value);
}

cudaError_t jit_prefer_cache(const struct jit_kernel *kernel, CUfunc_cache preference)
{
    return (cudaError_t)api.prefer_cache(kernel->function, preference);
}

cudaError_t jit_occupancy(const struct jit_kernel *kernel, const struct jit_shape *shape,
                          int *blocks_per_sm)
{
    unsigned threads = shape->block_dims[0] * shape->block_dims[1] * shape->block_dims[2];

    return (cudaError_t)api.occupancy(blocks_per_sm, kernel->function, (int)threads,
                                      shape->dynamic_shared);
}

static CUlaunchConfig in_clusters(const struct jit_shape *shape, CUlaunchAttribute *cluster)
{
    const unsigned *dims = shape->block_dims;

    *cluster = (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                   .value.clusterDim = {shape->cluster, 1, 1}};
    return (CUlaunchConfig){shape->blocks,         1,    1,       dims[0], dims[1], dims[2],
                            shape->dynamic_shared, NULL, cluster, 1};
}

cudaError_t jit_clusters(const struct jit_kernel *kernel, const struct jit_shape *shape, int *held)
{
    CUlaunchAttribute cluster;
    CUlaunchConfig config = in_clusters(shape, &cluster);

    return api.clusters ? (cudaError_t)api.clusters(held, kernel->function, &config)
                        : cudaErrorInsufficientDriver;
}

cudaError_t jit_launch(const struct jit_kernel *kernel, const struct jit_shape *shape,
                       void **arguments)
{
    const unsigned *dims = shape->block_dims;

    if (shape->cluster) {
        CUlaunchAttribute cluster;
        CUlaunchConfig config = in_clusters(shape, &cluster);

        return api.launch_clusters
                   ? (cudaError_t)api.launch_clusters(&config, kernel->function, arguments, NULL)
                   : cudaErrorInsufficientDriver;
    }
    return (cudaError_t)api.launch(kernel->function, shape->blocks, 1, 1, dims[0], dims[1], dims[2],
                                   shape->dynamic_shared, NULL, arguments, NULL);
}
