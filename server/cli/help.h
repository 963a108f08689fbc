#pragma once

#include "cli/command_table.h"

/* Prints a command's --help. The overview lists every command before that one's options. */
void help_print(const struct invocation *call, const struct command *command, bool is_overview);
