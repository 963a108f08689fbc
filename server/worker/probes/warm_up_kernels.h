/* What the warm-up shares with its kernel. */
#pragma once

#include <stdint.h>

/* Takes one uint32_t: for how many cycles every thread stays busy. */
extern const void *const warm_up_kernel;
