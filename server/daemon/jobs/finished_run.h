/* Storing runs that arrive already finished: the parts of "all", and imported documents. */
#pragma once

#include "daemon/store/runs.h"

/* Stores a sound result or part (documents.h) as a run, without its parts. */
enum store_status finished_run_store(struct store *store, const struct run_origin *origin,
                                     json_t *document, int64_t *id);

/* Stores a sound result from elsewhere with its parts: all of it, or nothing. */
enum store_status finished_run_import(struct store *store, json_t *document, int64_t *id);
