/* CSV as spreadsheets read it. */
#pragma once

#include "base/text.h"

#define CSV_LINE_END "\r\n"

/* Appends one cell. Text that a spreadsheet would run as a formula gets an apostrophe. */
void csv_add_text(const char *text, struct text *out);
