/* The commands. Each is in the file of its name, and has a row in command_table.c. */
#pragma once

#include "cli/invocation.h"

/* Returns the exit status. main then checks that standard output was written. */
typedef int command_function(const struct invocation *call);

command_function command_serve, command_occupancy, command_report, command_diff, command_check,
    command_record, command_tune;
