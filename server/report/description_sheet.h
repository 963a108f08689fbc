#pragma once

#include "report/sheet.h"

/* Writes a description, as report.h has it, to a sheet. A terminal gets no inputs, since its
 * user has just typed them. */
void description_sheet_add(const struct sheet *sheet, const json_t *report);
