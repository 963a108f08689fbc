/* What is known about one of this host's GPUs: each probe's latest result. */
#pragma once

#include "daemon/http/http.h"

bool profile_get(struct http_call *call);
