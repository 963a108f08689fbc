/* Reads the words of a command line by the tables of commands and options. */
#pragma once

#include "cli/command_table.h"

/* Starts at argv[1]. False after it has said what is wrong. */
bool arguments_read(const struct command *command, int argc, char **argv, struct invocation *call);
