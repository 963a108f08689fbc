/* The results for many launches at once. */
#pragma once

#include "daemon/http/http.h"

/* Reads call->body itself, so its route takes more than HTTP_MAX_PARSED_BYTES. */
bool occupancy_batch(struct http_call *call);
