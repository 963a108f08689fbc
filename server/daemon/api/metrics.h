#pragma once

#include "daemon/api/api.h"

/* Requests, jobs and each GPU's latest figures, in Prometheus's text format. */
bool metrics_get(struct http_call *call);
