/* The files that a share can be had as. */
#pragma once

#include "base/problem.h"

struct export_job;

struct format {
    const char *ending; /* with its dot */
    const char *name;
    const char *content_type;
    bool (*write)(const struct export_job *job);
    const struct markup *markup; /* for running text */
    bool is_rasterised;          /* what is written is SVG, for raster_add */
};

/* Ends with a NULL `ending`. */
extern const struct format formats[];

const struct format *format_find(const char *ending);

/* Appends the share in the problem's language, or sets the problem. */
bool format_write(const struct format *format, const json_t *share, struct text *out,
                  struct problem *problem);
