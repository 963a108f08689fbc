/* From a paste's bytes, in whatever encoding, to plain characters. */
#pragma once

#include "read/paste.h"

/* Appends each line as plain_add gives it, ended by a NUL. */
void decode_paste(struct paste *paste, const char *bytes, size_t size, struct text *out);
