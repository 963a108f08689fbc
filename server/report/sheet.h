/* Headings, paragraphs and tables for a terminal, or as Markdown. Every text that is passed in is
 * plain, and stays text whatever it holds. */
#pragma once

#include "base/language.h"

#define SHEET_MAX_COLUMNS 24

/* A column of this drop_rank or more is left out before a name is shortened. */
#define SHEET_SPARE_RANK 5

struct sheet {
    struct text *out;
    const struct language *language;
    bool is_markdown;
    int width; /* of the terminal, in columns */
    bool has_colour;
};

enum tone {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_BAD,
    TONE_WARNING,
    TONE_MUTED
};

void sheet_heading(const struct sheet *sheet, enum tone tone, const char *text);
void sheet_paragraph(const struct sheet *sheet, enum tone tone, const char *text);
void sheet_item(const struct sheet *sheet, const char *text);

/* Lines to be copied, which are never wrapped. */
void sheet_code(const struct sheet *sheet, const char *text);

/* The same for a sentence. */
void sheet_say_heading(const struct sheet *sheet, enum tone tone, const struct sentence *sentence);
void sheet_say(const struct sheet *sheet, enum tone tone, const struct sentence *sentence);

/* For a terminal: wraps the text, whose first line goes on from `column`, at that indent. */
void sheet_wrap(const struct sheet *sheet, int column, enum tone tone, const char *text);

/* The columns that the text takes in a terminal. */
int sheet_width(const char *text);

/* For writers of tables. The first appends text that a terminal takes as text alone, the second
 * writes such text as a line, and the third leaves an empty line after whatever came before. */
void sheet_clean(struct text *out, const char *text);
void sheet_add_toned(const struct sheet *sheet, enum tone tone, const char *bytes, size_t size);
void sheet_start_block(const struct sheet *sheet);

struct sheet_column {
    const char *label;
    bool is_number;
    bool is_name;  /* of the first column: it is shortened to fit, or gets a line of its own */
    int drop_rank; /* a narrow terminal leaves out the highest first, and never 0 */
};

/* `rows` is [[text]], with a cell for each column and then any number of notes on the row.
 * A column whose cells are all empty is left out. */
void sheet_table(const struct sheet *sheet, const struct sheet_column *columns, size_t count,
                 const json_t *rows);
