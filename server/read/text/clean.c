#include "read/readers.h"
#include "read/text/decode.h"
#include "read/text/run_on.h"
#include "read/text/shape.h"
#include "read/text/unwrap.h"

/* Copies the line with single spaces and none at its ends, and returns the end of the copy. */
static char *squeeze(const char *line, char *out)
{
    const char *start = out;

    for (; *line; line++) {
        if (*line != ' ' || (out > start && line[1] && line[1] != ' '))
            *out++ = *line;
    }
    return out;
}

static char *tidy_line(const char *line, char *out)
{
    /* PowerShell quotes a program's first line of stderr again, with its middle left out. */
    if (shape_match(line, "~+ CategoryInfo"))
        return out;
    char *end = squeeze(line, out);

    if (end - out < 2 || *out != '`' || end[-1] != '`')
        return end;
    end[-1] = '\0';
    return squeeze(out + 1, out);
}

/* In place, as no line grows. */
static void tidy_lines(struct text *lines)
{
    char *out = lines->data;

    if (lines->failed || !lines->size) {
        lines->size = 0;
        return;
    }
    for (const char *line = lines->data, *next; line < lines->data + lines->size; line = next) {
        next = line + strlen(line) + 1;
        out = tidy_line(line, out);
        *out++ = '\0';
    }
    *out = '\0';
    lines->size = (size_t)(out - lines->data);
}

void clean_paste(struct paste *paste, const char *bytes, size_t size)
{
    struct text decoded = {0}, *lines = &paste->lines.text;

    decode_paste(paste, bytes, size, &decoded);
    if (!decoded.failed)
        run_on_repair(paste, &decoded);
    lines->failed = decoded.failed;
    if (!decoded.failed)
        unwrap_lines(paste, &decoded, lines);
    text_free(&decoded);
    tidy_lines(lines);
}
