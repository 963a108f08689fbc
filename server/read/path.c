#include "read/path.h"

#include "read/file.h"

#include <errno.h>

void (*paste_path_progress)(const char *file, size_t done, size_t total);

bool paste_read_path(struct paste *paste, const char *path, const struct paste_defaults *defaults,
                     struct problem *problem)
{
    struct file file;

    if (!file_open(&file, path))
        return problem_set(problem, 422, "unreadable_file",
                           SENTENCE("path.unreadable", TEXT("reason", strerror(errno))));
    bool was_read = paste_read(paste, file.bytes, file.size, defaults, problem);

    file_close(&file);
    return was_read;
}
