/* What changed between two builds, and what got worse. */
#pragma once

#include "read/paste.h"

/* Appends {changes, counts, worse, message} as JSON text, in the new build's language. */
void diff_add_json(const struct paste *old, const struct paste *new, struct text *out);
