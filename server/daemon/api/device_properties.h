/* The legend of a device's members: their order, labels, units and meanings. */
#pragma once

#include "daemon/api/api.h"

bool device_properties_list(struct http_call *call);
