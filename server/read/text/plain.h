/* Undoing what terminals, editors and web pages do to characters. */
#pragma once

#include "base/text.h"

/* Appends the line as valid UTF-8, without escapes, markup or invisible characters, and with ASCII
 * for other blanks, quotes and full-width forms. Runs of blanks keep their length. False if a
 * malformed byte was dropped from beside a digit. */
bool plain_add(const char *line, struct text *out);
