/* Undoing what terminals, editors and forums do to characters: colour escapes, HTML and BBCode,
 * code fences, curly quotes, and unusual spaces. */
#pragma once

#include "base/common.h"

/* Whether a byte is sure to stay as it is. A line of such bytes needs no normalizing. */
static inline bool normalize_keeps(unsigned char c)
{
    static const bool starts_markup[128] = {
        ['&'] = true, ['<'] = true, ['['] = true, ['^'] = true, ['`'] = true};

    return c >= ' ' && c < '~' && !starts_markup[c];
}

/* Rewrites a line of UTF-8 in place, and returns its new end. No line grows. */
char *normalize_line(char *line);
