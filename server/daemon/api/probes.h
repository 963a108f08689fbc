/* The probes that can be run, and their parameters. */
#pragma once

#include "daemon/api/api.h"

bool probes_list(struct http_call *call);
