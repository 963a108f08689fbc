/* The web page and its files. */
#pragma once

#include "daemon/http/http.h"

bool page_index(struct http_call *call);
bool page_share(struct http_call *call);
bool page_file(struct http_call *call);
