/* The document of kernels, whatever they were read from. */
#pragma once

#include "answer/verdict.h"
#include "read/paste.h"

/* Appends the kernel as JSON text, with its result. The defaults must have been applied. */
enum kernel_status kernel_add_json(const struct language *language, const struct kernel *kernel,
                                   struct text *out);

/* Appends `kernels` and their `summary`, as members of an open object. */
void kernels_add_members(const struct paste *paste, struct text *out);
