#include "read/kernel.h"

struct kernel kernel_unknown(enum source_id source, int line)
{
    struct kernel kernel = {.source = source, .line = line, .launch = launch_all_unset()};

    kernel.spill_stores = kernel.spill_loads = kernel.stack_bytes = KERNEL_UNKNOWN;
    kernel.profile.occupancy = kernel.profile.achieved_occupancy = KERNEL_UNKNOWN;
    kernel.profile.shared_capacity = KERNEL_UNKNOWN;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        kernel.profile.limits[resource] = KERNEL_UNKNOWN;
    return kernel;
}

bool kernel_gpu(const struct kernel *kernel, struct gpu *gpu)
{
    const struct arch *arch = arch_find(kernel->capability);

    if (arch)
        gpu_of_arch(gpu, arch, gpu_suffix_exists(arch, kernel->suffix) ? kernel->suffix : '\0');
    return arch != NULL;
}

json_t *kernel_approximate_fields(const struct kernel *kernel)
{
    return json_pack("[s*, s*]", kernel->is_static_approximate ? "static_shared" : NULL,
                     kernel->is_dynamic_approximate ? "dynamic_shared" : NULL);
}
