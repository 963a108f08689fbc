/* A file's bytes: mapped where that is possible, and else, as from a pipe, read. */
#pragma once

#include "base/text.h"

#define FILE_MAX_PIPED_BYTES ((size_t)(2048 * MIB))

struct file {
    const char *bytes;
    size_t size;
    bool is_mapped;
    struct text copy;
};

/* "-" is standard input. False, with errno set, if it cannot be read; else end with file_close. */
bool file_open(struct file *file, const char *path);
void file_close(struct file *file);
