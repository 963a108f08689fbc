/* Runs as files: downloads, and documents brought from another host. */
#pragma once

#include "daemon/http/http.h"

bool run_files_csv(struct http_call *call);
bool run_files_json(struct http_call *call);
bool run_files_import(struct http_call *call);
