#include "answer/kernels.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/report.h"
#include "read/demangle.h"
#include "tune/recorded_run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a shell reports them. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

#define MAX_WRITERS 4096

struct output_file {
    struct text path;
    int fd;
    bool is_regular;
};

/* This process's rank, if a launcher started several; else NULL. The innermost launcher counts. */
static const char *launcher_rank(void)
{
    static const char *const variables[][2] = {
        {"RANK", "WORLD_SIZE"},
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *rank = getenv(variables[i][0]), *size = getenv(variables[i][1]);

        if (rank && *rank && !rank[strspn(rank, "0123456789")] && size &&
            strtol(size, NULL, 10) > 1)
            return rank;
    }
    return NULL;
}

/* run.json becomes run.rank3.json for a rank, and run.2.json for a second writer. */
static void name_file(const char *name, int writer, struct text *path)
{
    const size_t stem = strlen(name) - (text_ends_with(name, ".json") ? strlen(".json") : 0);
    const char *rank = launcher_rank();

    text_free(path);
    text_add_bytes(path, name, stem);
    if (rank)
        text_add_format(path, ".rank%s", rank);
    if (writer > 1)
        text_add_format(path, ".%d", writer);
    text_add(path, name + stem);
}

/* The lock is held until the file is written, so that recordings at one time take different names.
 * What the file holds stays until then. */
static bool claim_file(const char *name, struct output_file *file)
{
    struct stat status;

    file->is_regular = stat(name, &status) != 0 || S_ISREG(status.st_mode);
    if (!file->is_regular) {
        text_add(&file->path, name);
        return (file->fd = open(name, O_WRONLY | O_CLOEXEC)) >= 0;
    }
    for (int writer = 1; writer <= MAX_WRITERS; writer++) {
        name_file(name, writer, &file->path);
        file->fd = open(text_string(&file->path), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        if (file->fd < 0 || flock(file->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return file->fd >= 0;
        close(file->fd);
    }
    return false;
}

static bool write_file(const struct output_file *file, const struct paste *paste)
{
    struct text document = {0};

    paste_add_json(paste, &document);
    bool is_written = !document.failed && (!file->is_regular || ftruncate(file->fd, 0) == 0) &&
                      dprintf(file->fd, "%s\n", text_string(&document)) >= 0;

    text_free(&document);
    return close(file->fd) == 0 && is_written;
}

static int refuse_path(const struct invocation *call, const char *key, const char *path, int error)
{
    return output_refuse(call->language,
                         SENTENCE(key, TEXT("path", path), TEXT("cause", strerror(error))));
}

/* A shell stops a loop only if its command died of the signal. No core is left of us. */
static int die_as_it_did(const struct invocation *call, int number)
{
    output_finish(call->language, EXIT_FINE);
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    raise(number);
    return EXIT_SIGNALLED + number;
}

static int record(const struct invocation *call, const struct output_file *file,
                  struct paste *paste)
{
    const char *path = text_string(&file->path);
    const struct recorded_end end = recorded_run(
        &(struct recorded_run){call->program,
                               .output_fd = call->format == FORMAT_TEXT ? 0 : STDERR_FILENO,
                               .folder_prefix = file->is_regular ? path : NULL},
        paste);
    int status = EXIT_FINE;

    if (end.end == CHILD_NOT_STARTED) {
        refuse_path(call, "record.cannot_run", call->program[0], end.code);
        return end.code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    demangle_kernels(paste);
    if (*path && !write_file(file, paste))
        status = refuse_path(call, "record.cannot_write", path, errno);
    else if (call->options[OPTION_OUTPUT] && strcmp(path, call->options[OPTION_OUTPUT]) != 0)
        output_refuse(call->language, SENTENCE("record.written_as", TEXT("path", path)));
    if (paste->kernel_count == 0 && call->format != FORMAT_JSON)
        output_warnings(call->language, paste->warnings);
    else
        status |= report_paste(call, paste);
    if (end.end == CHILD_SIGNALLED)
        return die_as_it_did(call, end.code);
    return end.code ? end.code : status;
}

int command_record(const struct invocation *call)
{
    const char *name = call->options[OPTION_OUTPUT];
    struct output_file file = {0};
    struct paste paste = paste_start(call->language);
    int status;

    if (call->operand_count > 0 || !call->program[0])
        status = output_refuse(call->language, PHRASE("record.needs_command"));
    else if (name && !claim_file(name, &file))
        status = refuse_path(call, "record.cannot_write", name, errno);
    else
        status = record(call, &file, &paste);
    paste_free(&paste);
    text_free(&file.path);
    return status;
}
