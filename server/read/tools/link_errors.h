/* Unresolved symbols, in the words of any linker and language. */
#pragma once

enum missing_part {
    MISSING_RUNTIME = 1,
    MISSING_CUTIL = 2,
    MISSING_DEVICE_LINK = 4
};

/* The part of CUDA that the linker misses on this line; 0 if it misses none. */
unsigned link_error_missing(const char *line);
