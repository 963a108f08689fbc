#include "report/kernel_table.h"

#include "base/json_text.h"
#include "report/csv.h"
#include "report/escape.h"
#include "report/kernel_columns.h"

static void add_cell(const struct kernel_column *column, const struct cell *cell)
{
    if (column->kernels != (kernel_is_timed(cell->kernel) ? FOR_UNTIMED : FOR_TIMED))
        column->add(cell);
}

static json_t *add_row(json_t *rows, const struct language *language, const struct kernel *before,
                       const struct kernel *after, double total_ns)
{
    const struct kernel *const sides[] = {before ? before : after, after ? after : before};
    struct verdict verdicts[COUNT_OF(sides)];
    json_t *row = json_array();

    for (size_t i = 0; i < COUNT_OF(sides); i++)
        verdict_of(sides[i], &verdicts[i]);
    for (const struct kernel_column *column = kernel_columns; column->add; column++) {
        struct text from = {0}, to = {0};

        if (!column->label_key)
            continue;
        add_cell(column, &(struct cell){language, sides[0], &verdicts[0], column->offset,
                                        .out = &from, total_ns});
        add_cell(column, &(struct cell){language, sides[1], &verdicts[1], column->offset,
                                        .out = &to, total_ns, after ? before : NULL});
        bool differs = !column->is_text && from.size > 0 && to.size > 0 &&
                       strcmp(text_string(&from), text_string(&to)) != 0;

        json_array_append_new(
            row, differs ? language_say_json(language, SENTENCE("report.from_to",
                                                                TEXT("from", text_string(&from)),
                                                                TEXT("to", text_string(&to))))
                         : json_string_nocheck(text_string(&to)));
        text_free(&from);
        text_free(&to);
    }
    return json_array_append_new(rows, row) == 0 ? row : NULL;
}

json_t *kernel_table_add_row(json_t *rows, const struct language *language,
                             const struct kernel *before, const struct kernel *after)
{
    return before || after ? add_row(rows, language, before, after, 0) : NULL;
}

json_t *kernel_table_add_timed_row(json_t *rows, const struct language *language,
                                   const struct kernel *kernel, double total_ns)
{
    return kernel ? add_row(rows, language, NULL, kernel, total_ns) : NULL;
}

json_t *kernel_table_add_variant_row(json_t *rows, const struct language *language,
                                     const struct kernel *kernel)
{
    json_t *row = json_array();
    struct verdict verdict;

    verdict_of(kernel, &verdict);
    for (const struct kernel_column *column = variant_columns; column->add; column++) {
        struct text cell = {0};

        if (column->is_of_variant || kernel_is_built(kernel))
            column->add(&(struct cell){language, kernel, &verdict, column->offset, .out = &cell});
        json_array_append_new(row, json_text_take_string(&cell));
    }
    return json_array_append_new(rows, row) == 0 ? row : NULL;
}

static void write_table(const struct sheet *sheet, const struct kernel_column *first, json_t *rows)
{
    struct sheet_column columns[SHEET_MAX_COLUMNS];
    size_t count = 0;

    for (const struct kernel_column *column = first; column->add; column++)
        if (column->label_key && count < SHEET_MAX_COLUMNS)
            columns[count++] = (struct sheet_column){
                language_template(sheet->language, column->label_key), !column->is_text,
                column == kernel_columns, column->drop_rank};
    sheet_table(sheet, columns, count, rows);
    json_decref(rows);
}

void kernel_table_write(const struct sheet *sheet, json_t *rows)
{
    write_table(sheet, kernel_columns, rows);
}

void kernel_table_write_variants(const struct sheet *sheet, json_t *rows)
{
    write_table(sheet, variant_columns, rows);
}

void kernel_csv_add_head(const char *prefix, struct text *out)
{
    size_t count = 0;

    for (const struct kernel_column *column = kernel_columns; column->add; column++)
        if (column->name)
            text_add_format(out, "%s%s%s", count++ ? "," : "", prefix, column->name);
}

/* CSV is often printed to a terminal, so control characters go here too. */
void kernel_csv_add_cells(const struct language *language, const struct kernel *kernel,
                          double total_ns, struct text *out)
{
    struct text raw = {0}, clean = {0};
    struct verdict verdict;
    size_t count = 0;

    if (kernel)
        verdict_of(kernel, &verdict);
    for (const struct kernel_column *column = kernel_columns; column->add; column++) {
        if (!column->name)
            continue;
        text_add(out, count++ ? "," : "");
        raw.size = clean.size = 0;
        if (kernel && (kernel_is_built(kernel) || column->is_of_variant))
            column->add(&(struct cell){language, kernel, &verdict, column->offset, true,
                                       column->is_text ? &raw : out,
                                       kernel_is_timed(kernel) ? total_ns : 0});
        if (raw.size > 0) {
            escape_plain(&clean, raw.data);
            csv_add_text(text_string(&clean), out);
        }
    }
    text_free(&raw);
    text_free(&clean);
}
