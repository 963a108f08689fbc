/* Sending less: ETags and gzip. */
#pragma once

#include "daemon/http/http.h"

/* Tags a successful reply to a GET, and turns it into a 304 if the client has it. The header may be
 * NULL. */
void compression_set_etag(struct http_call *call, const char *if_none_match);

/* Compresses a text that is worth it, if the client accepts that. The header may be NULL. */
void compression_gzip(struct http_call *call, const char *accept_encoding);
