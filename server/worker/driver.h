/* The part of CUDA's driver API that lists devices. Unlike the runtime, it works under a driver
 * of any age, and it needs no context. */
#pragma once

#include <cuda.h>
#include <stdbool.h>

#define DRIVER_LIBRARY "libcuda.so.1"

enum {
    DRIVER_UUID_BYTES = sizeof "GPU-00000000-0000-0000-0000-000000000000"
};

/* A CUdevice is the device's index. */
struct driver {
    int version; /* 1000 * major + 10 * minor */
    int device_count;
    CUresult (*init)(unsigned flags);
    CUresult (*get_version)(int *version);
    CUresult (*get_count)(int *count);
    CUresult (*get_name)(char *name, int size, CUdevice device);
    CUresult (*get_uuid)(CUuuid *uuid, CUdevice device);
    CUresult (*total_memory)(size_t *bytes, CUdevice device);
    CUresult (*get_attribute)(int *value, CUdevice_attribute attribute, CUdevice device);
    CUresult (*can_access_peer)(int *reachable, CUdevice device, CUdevice peer);
    CUresult (*get_error_name)(CUresult error, const char **name);
};

/* Loads and starts the driver. A missing library counts as CUDA_ERROR_STUB_LIBRARY, and a host
 * without GPUs as CUDA_ERROR_NO_DEVICE. After any error device_count is 0. */
CUresult driver_open(struct driver *driver);

/* The UUID as NVML spells it. For a MIG instance it is that of the whole card. */
bool driver_uuid(const struct driver *driver, int index, char text[DRIVER_UUID_BYTES]);

/* Never NULL. */
const char *driver_error_name(const struct driver *driver, CUresult error);
