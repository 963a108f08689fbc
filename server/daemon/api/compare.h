/* One launch across GPUs, and across block sizes and register counts. */
#pragma once

#include "daemon/http/http.h"

bool compare_get(struct http_call *call);
bool compare_post(struct http_call *call);
bool compare_heatmap(struct http_call *call);
