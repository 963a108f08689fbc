/* The members of a device, as `warpfit-gpu devices` prints them. */
#pragma once

#include <jansson.h>

#include "worker/driver.h"

/* A new flat object with every member; one that the driver does not know is null.
 * Creates no context. */
json_t *device_attributes(const struct driver *driver, int index);
