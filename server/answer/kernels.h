/* The document of kernels, whatever they were read from. */
#pragma once

#include "answer/verdict.h"
#include "read/paste.h"

/* Appends the kernel as JSON text, with its result. The defaults must have been applied. */
enum kernel_status kernel_add_json(const struct language *language, const struct kernel *kernel,
                                   struct text *out);

/* Appends what gains a block in words, such as "2 registers fewer gain a block". The verdict must
 * have one. */
void kernel_say_next_block(const struct language *language, const struct verdict *verdict,
                           struct text *out);

/* Appends the whole document. */
void paste_add_json(const struct paste *paste, struct text *out);

/* Appends `kernels` and their `summary`, as members of an open object. */
void kernels_add_members(const struct paste *paste, struct text *out);
