#include "worker/driver.h"

#include <stdio.h>

#include "worker/library.h"

static const struct symbol symbols[] = {
    {"cuInit", offsetof(struct driver, init), false},
    {"cuDriverGetVersion", offsetof(struct driver, get_version), false},
    {"cuDeviceGetCount", offsetof(struct driver, get_count), false},
    {"cuDeviceGetName", offsetof(struct driver, get_name), false},
    {"cuDeviceTotalMem_v2", offsetof(struct driver, total_memory), false},
    {"cuDeviceGetAttribute", offsetof(struct driver, get_attribute), false},
    {"cuDeviceCanAccessPeer", offsetof(struct driver, can_access_peer), false},
    {"cuDeviceGetUuid", offsetof(struct driver, get_uuid), true},
    {"cuGetErrorName", offsetof(struct driver, get_error_name), true},
    {0},
};

CUresult driver_open(struct driver *driver)
{
    *driver = (struct driver){0};
    if (!library_load(DRIVER_LIBRARY, symbols, driver))
        return CUDA_ERROR_STUB_LIBRARY;

    int count = 0;
    CUresult status = driver->init(0);

    if (status == CUDA_SUCCESS)
        status = driver->get_version(&driver->version);
    if (status == CUDA_SUCCESS)
        status = driver->get_count(&count);
    if (status != CUDA_SUCCESS)
        return status;
    driver->device_count = count;
    return count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

bool driver_uuid(const struct driver *driver, int index, char text[DRIVER_UUID_BYTES])
{
    CUuuid uuid;

    if (!driver->get_uuid || driver->get_uuid(&uuid, index) != CUDA_SUCCESS)
        return false;

    const unsigned char *b = (const unsigned char *)uuid.bytes;

    return snprintf(text, DRIVER_UUID_BYTES,
                    "GPU-%02x%02x%02x%02x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x",
                    b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12],
                    b[13], b[14], b[15]) > 0;
}

const char *driver_error_name(const struct driver *driver, CUresult error)
{
    const char *name = NULL;

    if (driver->get_error_name)
        driver->get_error_name(error, &name);
    return name ? name : "CUDA_ERROR_UNKNOWN";
}
