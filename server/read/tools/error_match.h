/* Recognises the errors on one line. */
#pragma once

#include "read/tools/cuda_codes.h"
#include "read/tools/error_table.h"

/* How an error was recognised. Each counts only where the line has none of those before it. */
enum error_evidence {
    BY_WORDS,
    BY_NUMBER, /* old releases number errors differently, so the text beside one knows better */
    BY_LABEL   /* such as "ptxas error", before words that are not known */
};

struct error_match {
    enum error_evidence evidence;
    const struct error *error;    /* NULL if there is no advice */
    const struct cuda_code *cuda; /* NULL if it is no known code of CUDA's */
    bool has_figures;
    struct error_figures figures;
    const char *end;
};

/* Start from {line}. */
struct error_search {
    const char *line, *at;
    bool knows_subject, is_about_cuda;
};

/* Steps to the next error, from left to right. */
bool error_search_next(struct error_search *search, struct error_match *match);
