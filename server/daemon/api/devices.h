/* This host's GPUs, with live readings. */
#pragma once

#include "daemon/api/api.h"

bool devices_list(struct http_call *call);
bool devices_get(struct http_call *call);
