/* How often visitors may save. */
#pragma once

#include "base/common.h"

#define RATE_SAVES_PER_MINUTE 30

/* Takes one save from the client's allowance, and returns 0; or, if that is spent, the seconds
 * until there is another. Safe from any thread. */
int rate_take(uint64_t client);
