/* Every option. The sentence cli.option.NAME describes it in --help. */
#pragma once

#include "cli/invocation.h"

struct option_row {
    const char *name;
    const char *value; /* what --help calls its value; NULL if it takes none */
    char letter;       /* of its short form; 0 for none */
};

extern const struct option_row option_rows[OPTION_COUNT];

/* By enum output_format. */
extern const char *const format_names[FORMAT_CSV + 1];
