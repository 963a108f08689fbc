#pragma once

#include "read/paste.h"

/* Sets display_name in each kernel whose name is mangled, through one child process. */
void demangle_kernels(struct paste *paste);

/* The same for some of the paste's kernels. */
void demangle_some(struct paste *paste, struct kernel *const *kernels, size_t count);
