/* What `warpfit report` says to people. */
#pragma once

#include "read/paste.h"
#include "report/sheet.h"

/* Lists the first few kernels of each group, or all. It demangles those that it lists. */
void kernel_report_add(const struct sheet *sheet, struct paste *paste, bool lists_all);
