/* The bank conflicts of an access pattern. */
#pragma once

#include "daemon/http/http.h"

bool bank_conflicts_get(struct http_call *call);
