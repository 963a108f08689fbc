/* What the warm-up shares with its kernel. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes one uint32_t: for how many cycles every thread stays busy. */
extern const void *const warm_up_kernel;

#ifdef __cplusplus
}
#endif
