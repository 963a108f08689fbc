/* The daemon about itself: whether it is well, and who the caller is to it. */
#pragma once

#include "daemon/http/http.h"

bool service_health(struct http_call *call);
bool service_openapi(struct http_call *call);
bool service_access(struct http_call *call);
