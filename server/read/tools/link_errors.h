/* Unresolved symbols, in the words of any linker and language. */
#pragma once

enum missing_part {
    MISSING_RUNTIME = 1,
    MISSING_CUTIL = 2,
    MISSING_DEVICE_LINK = 4
};

/* The part of CUDA that the linker misses on this line; 0 if it misses none. Otherwise
 * *symbol_end is where the missing symbol ends. */
unsigned link_error_missing(const char *line, const char **symbol_end);
