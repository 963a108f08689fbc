/* Joining the lines that a console broke at its width. */
#pragma once

#include "read/paste.h"

/* Appends the lines without their prefixes. Each ends with a NUL, in both texts, and one that was
 * joined from several is followed by enough empty ones to keep the count. */
void unwrap_lines(struct paste *paste, const struct text *lines, struct text *out);
