/* Runs of probes: starting, following, cancelling and listing them. */
#pragma once

#include "daemon/api/api.h"

bool runs_create(struct http_call *call);
bool runs_list(struct http_call *call);
bool runs_get(struct http_call *call);
bool runs_cancel(struct http_call *call);
