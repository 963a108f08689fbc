/* A paste whose newlines are gone, as `curl -d @FILE` sends it. */
#pragma once

#include "read/paste.h"

/* Warns of one. A plain compiler log is split again; any other is emptied, since its values run
 * into the next line's. Each of the lines ends with a NUL. Returns whether it warned. */
bool lost_newlines_repair(struct paste *paste, struct text *lines);
