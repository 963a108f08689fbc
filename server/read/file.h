/* A file's bytes: mapped where that is possible, and else, as from a pipe, read. */
#pragma once

#include "base/text.h"

#include <stdio.h>

#define FILE_MAX_PIPED_BYTES ((size_t)(2048 * MIB))

struct file {
    const char *bytes;
    size_t size;
    bool is_mapped;
    struct text copy;
    FILE *rest; /* if the bytes are only the start of a trace from a pipe; else NULL */
};

/* "-" is standard input. False, with errno set, if it cannot be read; else end with file_close. */
bool file_open(struct file *file, const char *path);
void file_close(struct file *file);
