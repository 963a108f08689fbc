/* One run of a probe, from its parameters to its document. */
#pragma once

#include "base/problem.h"

struct run_request {
    const char *probe;
    int device;
    bool shows_progress;
    json_t *parameters; /* as given, not yet checked */
};

/* A new result document, or NULL with the problem set. */
json_t *run_probe(const struct run_request *request, struct problem *problem);

/* A new {error} for a problem that keeps a record. */
json_t *run_failure(const struct problem *problem);
