/* A file's bytes in pieces, inflated if they are gzipped, so that no more than a piece is held. */
#pragma once

#include "base/common.h"

#include <stdio.h>

struct inflow {
    const char *bytes;
    size_t size;
    bool is_mapped; /* pages are given back once they are read */
    FILE *rest;     /* what follows the bytes, or NULL */
    /* Gets each piece, and returns whether it wants more. */
    bool (*take)(void *context, const char *bytes, size_t size);
    void *context;
    void (*progress)(const char *file, size_t done, size_t total); /* may be NULL */
    const char *file;
};

/* False if the input failed, or its gzip is cut or damaged. All before that has been taken. */
bool inflow_run(const struct inflow *inflow);
