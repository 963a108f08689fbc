/* All that the page draws for a launch, given in the query or as the body. */
#pragma once

#include "daemon/http/http.h"

bool analysis_get(struct http_call *call);
