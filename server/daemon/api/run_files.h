/* Runs as files: downloads, and documents brought from another host. */
#pragma once

#include "daemon/http/http.h"

bool run_files_csv(struct http_call *call);
bool run_files_json(struct http_call *call);
bool run_files_import(struct http_call *call);

/* Refuses anything but a sound document of a run.
 * It may hold probes that this release lacks. Plots that cannot be drawn here are taken out. */
bool run_files_check(json_t *document, struct problem *problem);
