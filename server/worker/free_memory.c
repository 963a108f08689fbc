#include "worker/free_memory.h"

#include "base/common.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AVAILABLE "MemAvailable:"

/* Free memory and the caches that the kernel would give up for it; 0 if unknown. */
static size_t host_available_bytes(void)
{
    FILE *file = fopen("/proc/meminfo", "re");
    char line[128];
    size_t kib = 0;

    if (!file)
        return 0;
    while (!kib && fgets(line, sizeof line, file))
        if (text_starts_with(line, AVAILABLE))
            kib = strtoul(line + strlen(AVAILABLE), NULL, 10);
    fclose(file);
    return kib * KIB;
}

/* An integrated GPU uses the host's memory, of which CUDA counts the page cache as taken. */
cudaError_t free_memory_bytes(bool is_integrated, size_t *bytes)
{
    size_t total_bytes = 0;
    cudaError_t status = cudaMemGetInfo(bytes, &total_bytes);

    if (status == cudaSuccess && is_integrated)
        *bytes = (size_t)max_of((int64_t)*bytes, (int64_t)host_available_bytes());
    return status;
}
