/* Choosing kernels by name. */
#pragma once

#include "read/kernel.h"

/* Whether the glob matches the whole of the mangled or the readable name. Of the readable one,
 * "void " and the parameters may be left out. */
bool kernel_matches(const struct kernel *kernel, const char *glob);

/* The bytes of a readable name that stand before its parameters. */
size_t kernel_size_without_parameters(const char *name);
