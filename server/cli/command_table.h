/* Every command. The sentences cli.summary.NAME and cli.about.NAME describe it in --help. */
#pragma once

#include "cli/commands.h"

/* A set of options, or of formats. */
#define WITH(id) (UINT64_C(1) << (id))

struct command {
    const char *name;
    command_function *run;
    const char *operands; /* as --help shows them */
    size_t min_operands, max_operands;
    uint64_t options, formats;
    const char *examples[5]; /* ends with NULL */
    bool takes_program;      /* what follows -- is a program, and not more operands */
};

/* Ends with a NULL name. */
extern const struct command commands[];

const struct command *command_find(const char *name);
