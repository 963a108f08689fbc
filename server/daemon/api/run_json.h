/* A stored run as replies show it. */
#pragma once

#include "daemon/api/api.h"

/* A new run from a row of store/runs.h, which it may change: in the caller's language, with the
 * progress of the moment, and with series and parts if the row has them. */
json_t *run_to_json(struct http_call *call, json_t *row);

/* Replies with the run of that id, under one status while it is queued or running and another
 * after. */
bool run_reply(struct http_call *call, const char *id, int active_status, int ended_status);

/* The same for a run that was just made, with its Location. */
bool run_reply_new(struct http_call *call, int64_t id, int active_status, int ended_status);
