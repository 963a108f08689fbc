/* The memory map of pasted __shared__ declarations. */
#pragma once

#include "daemon/http/http.h"

bool shared_layout_post(struct http_call *call);
