/* The daemon's command line. */
#pragma once

#include "base/common.h"

struct options {
    const char *listen;
    const char *db;
    const char *public_url; /* without a trailing slash; may be NULL */
    const char *token_file; /* may be NULL */
    bool read_only;
};

/* Exits after --help or --version, and with status 2 after a mistake. */
struct options options_read(int argc, char **argv);
