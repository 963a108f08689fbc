#pragma once

#include "daemon/http/http.h"

extern const struct http_route api_routes[];
