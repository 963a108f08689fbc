#pragma once

#include "read/paste.h"

/* Sets display_name in each kernel whose name is mangled, through one child process. */
void demangle_kernels(struct paste *paste);
