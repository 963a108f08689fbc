/* The part of reading a build log that has to wait for the architecture. */
#pragma once

#include "read/paste.h"

/* For a kernel whose log named no architecture, once it has been given one: takes the reserved
 * shared memory off its figure, where the tool that reported it counts that in. */
void build_log_settle(struct kernel *kernel);
