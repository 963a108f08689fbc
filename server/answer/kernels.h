/* The document of kernels. */
#pragma once

#include "read/kernel.h"

/* Appends the kernel as JSON text, with its result. The defaults must have been applied. */
void kernel_add_json(const struct language *language, const struct kernel *kernel,
                     struct text *out);
