/* Saved links. */
#pragma once

#include "daemon/http/http.h"

bool shares_create(struct http_call *call);
bool shares_import(struct http_call *call);
bool shares_delete(struct http_call *call);
bool shares_get(struct http_call *call);
bool shares_list(struct http_call *call);
