#include "worker/versions.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

int version_of(int major, int minor)
{
    return 1000 * major + 10 * minor;
}

int version_of_runtime(void)
{
    return CUDART_VERSION;
}

int version_of_oldest_driver(void)
{
    return version_of(CUDART_VERSION / 1000, 0);
}

int version_of_oldest_gpu(void)
{
    return version_of(WARPFIT_OLDEST_SM / 10, WARPFIT_OLDEST_SM % 10);
}

const char *version_text(int version, char text[VERSION_BYTES])
{
    snprintf(text, VERSION_BYTES, "%d.%d", version / 1000, version % 1000 / 10);
    return text;
}
