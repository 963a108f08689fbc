/* What the text on either side of a line break says about it. */
#pragma once

#include "base/common.h"

/* A line so far, which may be of several pieces. */
struct head {
    const char *first;      /* its first piece, without prefixes */
    const char *last, *end; /* its last piece */
    size_t indent;
    int open_brackets;
    bool is_csv, is_log, is_row, is_quoted, is_in_name;
};

enum seam {
    SEAM_BREAK,   /* a new line starts */
    SEAM_UNCLEAR, /* only the width can tell */
    SEAM_VALUE,   /* a row's value may follow its label, after any number of lost spaces */
    SEAM_OPEN,    /* the line is unfinished */
    SEAM_NUMBER,  /* a number seems to be cut in two */
    SEAM_WORD,    /* a word or a name is cut in two */
};

struct head head_start(const char *piece);
void head_extend(struct head *head, const char *piece);

/* `next` is the line after the head without the prefixes they share, and `bare` without any. */
enum seam seam_judge(const struct head *head, const char *next, const char *bare);

/* Whether the wording calls for a space at a seam that has none. */
bool seam_lost_space(const struct head *head, const char *next);
