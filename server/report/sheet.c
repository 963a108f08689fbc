#include "report/sheet.h"

#include "base/task.h"
#include "report/escape.h"

#include <stdlib.h>
#include <unilbrk.h>
#include <uniwidth.h>

/* Running text is hard to read in longer lines. */
#define MAX_TEXT_WIDTH 120

int sheet_width(const char *text)
{
    return u8_strwidth((const uint8_t *)text, "UTF-8");
}

void sheet_add_toned(const struct sheet *sheet, enum tone tone, const char *bytes, size_t size)
{
    static const char *const codes[] = {[TONE_STRONG] = "\033[1m",
                                        [TONE_BAD] = "\033[1;31m",
                                        [TONE_WARNING] = "\033[1;33m",
                                        [TONE_MUTED] = "\033[2m"};
    const char *code = sheet->has_colour ? codes[tone] : NULL;

    while (size > 0 && bytes[size - 1] == ' ')
        size--;
    text_add(sheet->out, code ? code : "");
    text_add_bytes(sheet->out, bytes, size);
    text_add(sheet->out, code ? "\033[0m\n" : "\n");
}

void sheet_clean(struct text *out, const char *text)
{
    size_t start = out->size;

    escape_plain(out, text);
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '\t')
            out->data[i] = ' ';
}

/* Unicode allows a break after a hyphen or slash, which would split an option or a path. */
static void keep_words(const struct text *line, char *overrides)
{
    for (size_t i = 1; i < line->size; i++)
        if (line->data[i - 1] == '-' || line->data[i - 1] == '/')
            overrides[i] = UC_BREAK_PROHIBITED;
}

void sheet_wrap(const struct sheet *sheet, int column, enum tone tone, const char *text)
{
    struct text line = {0};
    size_t start = 0;

    sheet_clean(&line, text);
    char *breaks = task_allocated(calloc(line.size + 1, 2));

    if (breaks) {
        keep_words(&line, breaks + line.size);
        u8_width_linebreaks((const uint8_t *)text_string(&line), line.size,
                            (int)min_of(sheet->width, MAX_TEXT_WIDTH) - column, 0, 0,
                            breaks + line.size, "UTF-8", breaks);
    }
    for (size_t i = 1; breaks && i < line.size; i++)
        if (breaks[i] == UC_BREAK_POSSIBLE) {
            sheet_add_toned(sheet, tone, line.data + start, i - start);
            text_add_format(sheet->out, "%*s", column, "");
            start = i;
        }
    sheet_add_toned(sheet, tone, text_string(&line) + start, line.size - start);
    free(breaks);
    text_free(&line);
}

void sheet_start_block(const struct sheet *sheet)
{
    if (sheet->out->size > 0 &&
        !text_ends_with(sheet->out->data + max_of((int64_t)sheet->out->size - 2, 0), "\n\n"))
        text_add(sheet->out, "\n");
}

static void add_line(const struct sheet *sheet, const char *markdown, const char *terminal,
                     enum tone tone, const char *text)
{
    text_add(sheet->out, sheet->is_markdown ? markdown : terminal);
    if (!sheet->is_markdown) {
        sheet_wrap(sheet, (int)strlen(terminal), tone, text);
        return;
    }
    escape_markdown(sheet->out, text);
    text_add(sheet->out, "\n");
}

void sheet_heading(const struct sheet *sheet, enum tone tone, const char *text)
{
    sheet_start_block(sheet);
    add_line(sheet, "### ", "", tone, text);
    text_add(sheet->out, sheet->is_markdown ? "\n" : "");
}

void sheet_paragraph(const struct sheet *sheet, enum tone tone, const char *text)
{
    sheet_start_block(sheet);
    add_line(sheet, "", "", tone, text);
}

void sheet_item(const struct sheet *sheet, const char *text)
{
    add_line(sheet, "- ", "- ", TONE_PLAIN, text);
}

/* In Markdown, only a fence makes code of what follows a list. Indented lines cannot close it. */
void sheet_code(const struct sheet *sheet, const char *text)
{
    text_add(sheet->out, sheet->is_markdown ? "\n```\n" : "");
    while (*text) {
        const size_t size = strcspn(text, "\n");
        struct text line = {0};

        text_add_bytes(&line, text, size);
        text_add(sheet->out, "    ");
        sheet_clean(sheet->out, text_string(&line));
        text_add(sheet->out, "\n");
        text_free(&line);
        text += size + (text[size] == '\n');
    }
    text_add(sheet->out, sheet->is_markdown ? "```\n" : "");
}

void sheet_say_heading(const struct sheet *sheet, enum tone tone, const struct sentence *sentence)
{
    struct text text = {0};

    language_say(sheet->language, sentence, &text);
    sheet_heading(sheet, tone, text_string(&text));
    text_free(&text);
}

void sheet_say(const struct sheet *sheet, enum tone tone, const struct sentence *sentence)
{
    struct text text = {0};

    language_say(sheet->language, sentence, &text);
    sheet_paragraph(sheet, tone, text_string(&text));
    text_free(&text);
}
