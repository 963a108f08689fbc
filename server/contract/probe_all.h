/* "all": every probe of the table, with its defaults, as one run. */
#pragma once

#include "contract/probe_table.h"

extern const struct probe_info probe_all;

/* As probe_find, but it also knows "all". */
const struct probe_info *probe_find_or_all(const char *name, struct problem *problem);
