/* From a file's bytes to lines of text. */
#pragma once

#include "read/paste.h"

/* Fills an empty `out` with each line as normalize_line leaves it, ended by a NUL. False, with a
 * 422, if the bytes are not in the charset that was declared. */
bool decode_lines(struct paste *paste, const char *bytes, size_t size, const char *charset,
                  struct text *out, struct problem *problem);
