/* Finding a run by the id in a link, in the database, in a share or in the profile that ships with
 * warpfit. */
#pragma once

#include "daemon/api/api.h"

/* On success *row is a new row of store/runs.h with its series. A run of "all" also has the rows
 * of its parts as `results`. */
bool run_rows_load(struct http_call *call, const char *id, json_t **row);

/* A new row for one run in the row of a share of runs; NULL past the last. */
json_t *run_rows_of_share(const json_t *share_row, size_t place);

bool run_rows_has_result(const json_t *row);

/* The worker's document for the row of a finished run, as a new object. */
json_t *run_rows_document(const json_t *row);
