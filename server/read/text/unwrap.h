/* The last step from decoded text to clean lines: prefixes and spare spaces go, and a record that a
 * console or a mailer wrapped is joined again. */
#pragma once

#include "read/paste.h"

struct line_formats {
    line_scanner *scanners[SOURCE_COUNT]; /* NULL for a source that is not text */
    bool was_seen[SOURCE_COUNT];          /* set for each scanner that was first to know a line */
};

/* Fills paste->lines from what decode_lines gave. */
void unwrap_lines(struct paste *paste, const struct text *decoded, struct line_formats *formats);
