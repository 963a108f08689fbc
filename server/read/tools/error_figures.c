#include "read/tools/error_figures.h"

#include "read/text/scan.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_LABEL_STEPS 60
#define MAX_KERNEL_NAME_BYTES 1024
#define LEAST_SHARED_LIMIT (16 * KIB)

const char *error_step(const char *at)
{
    const bool opens_name = at[0] == '\'' && (isalpha((unsigned char)at[1]) || at[1] == '_');
    const char *end = opens_name ? strchr(at + 1, '\'') : NULL;

    return (end ? end : at) + 1;
}

/* The digits within a name, and the number of a constant bank, are no figures. */
static const char *next_number(const char *at)
{
    for (int step = 0; *at && step < MAX_LABEL_STEPS; step++) {
        const char *start = at;

        if (isdigit((unsigned char)*at))
            return at;
        if (scan_words(&at, "bank") && scan_digits(&at, &(int64_t){0}))
            continue;
        while ((isalnum((unsigned char)*at) || *at == '_') && at - start < MAX_KERNEL_NAME_BYTES)
            at++;
        if (at == start)
            at = error_step(at);
    }
    return NULL;
}

/* The tools print "bytes" or "max" after it, so one that ends the line was cut off. */
static bool read_hex(const char **at, int64_t *value)
{
    return scan_hex(at, value) && (scan_words(at, "m") || (**at && !isalpha((unsigned char)**at)));
}

static bool read_number(const char **at, int64_t *value)
{
    const char *text = next_number(*at);

    if (!text || (text[1] == 'x' ? !read_hex(&text, value) : !scan_count(&text, value)))
        return false;
    if (scan_words(&text, "KiB") || scan_words(&text, "KB"))
        *value *= KIB;
    *at = text;
    return *text != '%';
}

const char *scan_one_number(const char *at, struct error_figures *figures)
{
    return read_number(&at, &figures->first) ? at : NULL;
}

/* "0x4018 bytes + 0x10 bytes system" is one figure. */
const char *scan_two_numbers(const char *at, struct error_figures *figures)
{
    int64_t more = 0;

    if (!read_number(&at, &figures->first) ||
        (scan_words(&at, "bytes +") && !read_number(&at, &more)))
        return NULL;
    figures->first += more;
    return read_number(&at, &figures->second) ? at : NULL;
}

static bool starts_with_limit(const char *at)
{
    const char *number = next_number(at);
    const int size = (int)min_of(number - at, 16);
    char label[17];

    snprintf(label, sizeof label, "%.*s", size, number - size);
    return !scan_contains(label, "requ") &&
           (scan_contains(label, "limit") || scan_contains(label, "avail"));
}

const char *scan_sizes(const char *at, struct error_figures *figures)
{
    const char *end = scan_two_numbers(at, figures);

    if (end && figures->first < figures->second && starts_with_limit(at))
        *figures = (struct error_figures){figures->second, figures->first};
    return figures->first > figures->second ? end : NULL;
}

/* Every real limit is whole KiB, so any other was cut off. */
const char *scan_shared_sizes(const char *at, struct error_figures *figures)
{
    const char *end = scan_sizes(at, figures);

    return figures->second % KIB == 0 && figures->second >= LEAST_SHARED_LIMIT ? end : NULL;
}

const char *scan_error_code(const char *at, struct error_figures *figures)
{
    char near[256];
    const char *text = near;

    snprintf(near, sizeof near, "%.*s", (int)strnlen(at, sizeof near - 1), at);
    return scan_digits(&text, &figures->first) ||
                   (scan_past(&text, "Error") && scan_digits(&text, &figures->first))
               ? at + (text - near)
               : NULL;
}

const char *scan_driver_version(const char *at, struct error_figures *figures)
{
    int64_t version;

    if (!scan_words(&at, "(found version") || !scan_digits(&at, &version) || *at != ')')
        return NULL;
    *figures = (struct error_figures){version / 1000, version % 1000 / 10};
    return at;
}
