/* A table that fits a terminal's width, or in Markdown. */
#include "base/utf8.h"
#include "report/escape.h"
#include "report/members.h"
#include "report/sheet.h"

#include <uniwidth.h>

#define GAP 2
#define INDENT 4
#define MIN_NAME_WIDTH                                                                             \
    64 /* with less room, names that do not fit get a line of their own                            \
        */
#define MARKDOWN_NAME_WIDTH 160

struct table {
    const struct sheet *sheet;
    const struct sheet_column *columns;
    size_t count;
    int widths[SHEET_MAX_COLUMNS]; /* 0 for a column that is left out */
    bool is_stacked;               /* each name stands above its row */
};

/* Steps past the characters that fit in the width. */
static const char *skip_columns(const char *text, int width)
{
    for (const char *next = text; *text; text = next)
        if ((width -= (int)max_of(uc_width(utf8_next(&next), "UTF-8"), 0)) < 0)
            break;
    return text;
}

/* Instances of a template differ at either end, so it is the middle that goes. */
static void add_fitted(struct text *out, const char *cell, int width)
{
    struct text clean = {0};

    sheet_clean(&clean, cell);
    const char *text = text_string(&clean);
    int whole = sheet_width(text), head = width * 2 / 3, tail = width - head - 1;

    if (whole > width) {
        text_add_bytes(out, text, (size_t)(skip_columns(text, head) - text));
        text_add(out, "…");
        text = skip_columns(text, whole - tail);
        if (sheet_width(text) > tail)
            utf8_next(&text);
    }
    text_add(out, text);
    text_free(&clean);
}

static void measure(struct table *t, const json_t *rows)
{
    for (size_t c = 0; c < t->count; c++) {
        for (size_t r = 0; r < json_array_size(rows); r++) {
            struct text clean = {0};

            sheet_clean(&clean, string_of(json_array_get(json_array_get(rows, r), c)));
            t->widths[c] = (int)max_of(t->widths[c], sheet_width(text_string(&clean)));
            text_free(&clean);
        }
        if (t->widths[c] > 0)
            t->widths[c] = (int)max_of(t->widths[c], sheet_width(t->columns[c].label));
    }
}

static int width_from(const struct table *t, size_t first)
{
    int width = 0;

    for (size_t c = first; c < t->count; c++)
        width += t->widths[c] ? t->widths[c] + GAP : 0;
    return width;
}

static bool drop_column(struct table *t, int least_rank)
{
    size_t worst = 0;

    for (size_t c = 1; c < t->count; c++)
        if (t->widths[c] && t->columns[c].drop_rank >= least_rank &&
            t->columns[c].drop_rank > t->columns[worst].drop_rank)
            worst = c;
    if (worst > 0)
        t->widths[worst] = 0;
    return worst > 0;
}

static void fit(struct table *t)
{
    while (min_of(t->widths[0], MIN_NAME_WIDTH) + width_from(t, 1) > t->sheet->width &&
           drop_column(t, SHEET_SPARE_RANK))
        continue;
    int room = t->sheet->width - width_from(t, 1);

    if (t->columns[0].is_name && t->widths[0] > room) {
        t->is_stacked = room < min_of(MIN_NAME_WIDTH, t->widths[0]);
        t->widths[0] = t->is_stacked ? INDENT - GAP : room;
    }
    while (width_from(t, 0) - GAP > t->sheet->width && drop_column(t, 1))
        continue;
}

/* Without a row, these are the labels. */
static const char *cell_at(const struct table *t, const json_t *row, size_t column)
{
    return row ? string_of(json_array_get(row, column)) : t->columns[column].label;
}

static void add_terminal_row(const struct table *t, const json_t *row)
{
    struct text line = {0};

    if (t->is_stacked && row) {
        add_fitted(t->sheet->out, cell_at(t, row, 0), t->sheet->width);
        text_add(t->sheet->out, "\n");
    }
    for (size_t c = 0; c < t->count; c++) {
        struct text cell = {0};

        if (!t->widths[c])
            continue;
        add_fitted(&cell, c == 0 && t->is_stacked ? "" : cell_at(t, row, c), t->widths[c]);
        int padding = t->widths[c] - sheet_width(text_string(&cell));
        int before = t->columns[c].is_number ? padding : 0;

        text_add_format(&line, "%*s%s%*s", before, "", text_string(&cell), padding - before + GAP,
                        "");
        text_free(&cell);
    }
    sheet_add_toned(t->sheet, row ? TONE_PLAIN : TONE_MUTED, text_string(&line), line.size);
    text_free(&line);
    for (size_t note = t->count; note < json_array_size(row); note++) {
        text_add_format(t->sheet->out, "%*s", INDENT, "");
        sheet_wrap(t->sheet, INDENT, TONE_MUTED, cell_at(t, row, note));
    }
}

static void add_markdown_row(const struct table *t, const json_t *row, bool has_notes)
{
    struct text *out = t->sheet->out;

    for (size_t c = 0; c < t->count; c++) {
        struct text cell = {0};

        if (!t->widths[c])
            continue;
        add_fitted(&cell, cell_at(t, row, c),
                   t->columns[c].is_name ? MARKDOWN_NAME_WIDTH : t->widths[c]);
        text_add(out, "| ");
        escape_markdown(out, text_string(&cell));
        text_add(out, " ");
        text_free(&cell);
    }
    text_add(out, has_notes ? "| " : "");
    if (has_notes && !row)
        text_add_format(out, "%s ", language_template(t->sheet->language, "sheet.notes"));
    for (size_t note = t->count; note < json_array_size(row); note++) {
        escape_markdown(out, cell_at(t, row, note));
        text_add(out, " ");
    }
    text_add(out, "|\n");
}

static void add_markdown(const struct table *t, const json_t *rows)
{
    bool has_notes = false;

    for (size_t r = 0; r < json_array_size(rows); r++)
        has_notes |= json_array_size(json_array_get(rows, r)) > t->count;
    sheet_start_block(t->sheet);
    add_markdown_row(t, NULL, has_notes);
    for (size_t c = 0; c < t->count; c++)
        if (t->widths[c])
            text_add(t->sheet->out, t->columns[c].is_number ? "| --: " : "| --- ");
    text_add(t->sheet->out, has_notes ? "| --- |\n" : "|\n");
    for (size_t r = 0; r < json_array_size(rows); r++)
        add_markdown_row(t, json_array_get(rows, r), has_notes);
    text_add(t->sheet->out, "\n");
}

void sheet_table(const struct sheet *sheet, const struct sheet_column *columns, size_t count,
                 const json_t *rows)
{
    struct table table = {sheet, columns, count};

    if (json_array_size(rows) == 0)
        return;
    measure(&table, rows);
    if (sheet->is_markdown) {
        add_markdown(&table, rows);
        return;
    }
    fit(&table);
    add_terminal_row(&table, NULL);
    for (size_t r = 0; r < json_array_size(rows); r++)
        add_terminal_row(&table, json_array_get(rows, r));
}
