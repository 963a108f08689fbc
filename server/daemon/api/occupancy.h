/* The result for a launch. */
#pragma once

#include "daemon/http/http.h"

bool occupancy_get(struct http_call *call);
