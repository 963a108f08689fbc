/* What never changes while the daemon runs. */
#pragma once

#include "daemon/http/http.h"

bool architectures_list(struct http_call *call);
bool gpus_list(struct http_call *call);
bool openapi_get(struct http_call *call);
