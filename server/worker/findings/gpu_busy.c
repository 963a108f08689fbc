#include "worker/findings/gpu_busy.h"

/* More than the driver's bookkeeping, and less than another context with some data. */
#define UNLISTED_BYTES_OF_A_PROCESS (128ULL << 20)

enum gpu_busy gpu_busy_from(const struct gpu_processes *users)
{
    if (users->compute_processes > 1 || users->graphics_processes > 0)
        return GPU_BUSY_YES;
    /* A list that lacks even our own context proves nothing, nor does one that cannot be checked.
     */
    if (users->compute_processes == 0 || !users->knows_unlisted)
        return GPU_BUSY_UNKNOWN;
    /* A process in another container may be hidden from the list, but its memory is not. */
    return users->unlisted_bytes >= UNLISTED_BYTES_OF_A_PROCESS ? GPU_BUSY_YES : GPU_BUSY_NO;
}
