/* A driver that can only list devices. The test describes the host in the environment:
 * FAKE_CUDA_VERSION, FAKE_CUDA_INIT (what cuInit returns), and for each device FAKE_CUDA_SMS
 * ("90 35"), FAKE_CUDA_INTEGRATED and FAKE_CUDA_CLUSTERS ("0 1"). */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef cuDeviceGetUuid

static int nth_number(const char *variable, int index)
{
    char *text = getenv(variable);
    long value = 0;

    for (int i = 0; text && i <= index; i++)
        value = strtol(text, &text, 10);
    return (int)value;
}

CUresult cuInit(unsigned Flags)
{
    (void)Flags;
    return (CUresult)nth_number("FAKE_CUDA_INIT", 0);
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = nth_number("FAKE_CUDA_VERSION", 0);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    for (*count = 0; nth_number("FAKE_CUDA_SMS", *count);)
        ++*count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    return snprintf(name, (size_t)len, "Fake GPU %d", dev) > 0 ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev)
{
    memset(uuid->bytes, 0xa0 + dev, sizeof uuid->bytes);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    (void)dev;
    *bytes = 12ULL << 30;
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice dev, CUdevice peerDev)
{
    *canAccessPeer = dev < peerDev;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH" : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* Any attribute that is not listed is one that this driver has never heard of. */
CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    const int sm = nth_number("FAKE_CUDA_SMS", dev);
    const int known[][2] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, sm / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, sm % 10},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 15},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 3004000},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 384},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, nth_number("FAKE_CUDA_INTEGRATED", dev)},
        {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, nth_number("FAKE_CUDA_CLUSTERS", dev)},
    };

    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i][0] == (int)attrib) {
            *pi = known[i][1];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_INVALID_VALUE;
}
