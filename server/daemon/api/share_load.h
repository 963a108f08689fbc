/* A saved share as the API gives it. */
#pragma once

#include "daemon/api/api.h"

/* A new URL of the share's page. */
json_t *share_url(const struct http_call *call, const char *id);

/* A new object for a row of store/shares.h; NULL, with the problem set, if it is damaged. */
json_t *share_to_json(struct http_call *call, json_t *row);

bool share_refuse_deleted(struct http_call *call, const char *key);

/* On success *row is the new stored row, even of a deleted share. A 404 says `missing`. */
bool share_load_row(struct http_call *call, const char *id, const struct sentence *missing,
                    json_t **row);

/* On success *share is a new object, with its result worked out in the caller's language.
 * Otherwise the problem is set: 404 for an unknown id, 410 for a deleted one. */
bool share_load(struct http_call *call, const char *id, json_t **share);
