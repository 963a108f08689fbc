#include "read/text/plain.h"

#include "base/utf8.h"
#include "read/text/shape.h"

#include <ctype.h>
#include <stdlib.h>

#define FULL_WIDTH_FIRST 0xff01
#define FULL_WIDTH_LAST 0xff5e

static const struct {
    uint32_t first, last;
    const char *plain;
} characters[] = {
    {'\t', '\t', " "},     {0x00, 0x1f, ""},       {0x7f, 0x9f, ""},      {0xa0, 0xa0, " "},
    {0xad, 0xad, ""},      {0x2000, 0x200a, " "},  {0x200b, 0x200f, ""},  {0x2010, 0x2013, "-"},
    {0x2018, 0x201b, "'"}, {0x201c, 0x201f, "\""}, {0x202a, 0x202e, ""},  {0x2028, 0x202f, " "},
    {0x205f, 0x205f, " "}, {0x2060, 0x2069, ""},   {0x2212, 0x2212, "-"}, {0x3000, 0x3000, " "},
    {0xfeff, 0xfeff, ""},
};

/* The bytes of Windows-1252 that matter to a reader. */
static const uint32_t western[256] = {
    [0x91] = '\'', [0x92] = '\'', [0x93] = '"', [0x94] = '"', [0x96] = '-', [0xa0] = ' '};

static const struct {
    const char *name;
    uint32_t code;
} entities[] = {{"&gt;", '>'},     {"&lt;", '<'},     {"&amp;", '&'},   {"&quot;", '"'},
                {"&apos;", '\''},  {"&nbsp;", ' '},   {"&ensp;", ' '},  {"&emsp;", ' '},
                {"&lsquo;", '\''}, {"&rsquo;", '\''}, {"&ldquo;", '"'}, {"&rdquo;", '"'}};

/* The last of these are colours whose escape character was lost, or spelt out. */
static const char *const markup[] = {
    "[code]",  "[/code]",  "[CODE]", "[/CODE]", "[code=@]", "[quote]", "[/quote]",
    "[QUOTE]", "[/QUOTE]", "<pre>",  "</pre>",  "<code>",   "</code>", "<br>",
    "<br~/>",  "<p>",      "</p>",   "```",     "[#m",      "[#;#m",   "[#;#;#m",
    "^[[#m",   "^[[#;#m",  "^[[m",   "^[[K",    NULL};

static bool is_fence(const char *line)
{
    const char *end = line + strspn(line, " >");

    if (!text_starts_with(end, "```") && !text_starts_with(end, "~~~"))
        return false;
    end += strspn(end, "`~");
    end += strspn(end, "abcdefghijklmnopqrstuvwxyz+-");
    return !end[strspn(end, " ")];
}

/* `at` is just past the escape character. */
static const char *past_escape(const char *at)
{
    if (*at == ']') { /* a title or a link */
        at += strcspn(at, "\a\033");
        return at + (*at == '\a');
    }
    if (*at == '[')
        at += 1 + strspn(at + 1, "0123456789;:?");
    else
        at += *at == '(';
    return at + (*at >= '0' && *at <= '~');
}

static void add_character(uint32_t code, const char *bytes, size_t size, struct text *out)
{
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST)
        code -= FULL_WIDTH_FIRST - '!';
    for (size_t i = 0; i < COUNT_OF(characters); i++) {
        if (code >= characters[i].first && code <= characters[i].last) {
            text_add(out, characters[i].plain);
            return;
        }
    }
    if (code < 0x80)
        text_add_bytes(out, &(char){(char)code}, 1);
    else
        text_add_bytes(out, bytes, size);
}

/* The end of the HTML entity at `at`, or NULL. */
static const char *read_entity(const char *at, uint32_t *code)
{
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        *code = entities[i].code;
        if (text_starts_with(at, entities[i].name))
            return at + strlen(entities[i].name);
    }
    if (at[1] != '#')
        return NULL;
    bool is_hex = at[2] == 'x';
    char *end;

    *code = (uint32_t)strtoul(at + 2 + is_hex, &end, is_hex ? 16 : 10);
    return *end == ';' ? end + 1 : NULL;
}

static const char *add_next(const char *at, struct text *out, bool *is_intact)
{
    uint32_t code = 0;
    const char *end = *at == '&' ? read_entity(at, &code) : shape_match_any(at, markup);

    if (*at == '\033')
        return past_escape(at + 1);
    if (!end) {
        end = at;
        code = utf8_next(&end);
    }
    if (code == UTF8_INVALID && !(code = western[(unsigned char)*at]))
        *is_intact = *is_intact && !isdigit((unsigned char)*end) &&
                     !(out->size && isdigit((unsigned char)out->data[out->size - 1]));
    add_character(code, at, (size_t)(end - at), out);
    return end;
}

static bool is_ordinary(char c)
{
    return c >= ' ' && c <= '~' && c != '&' && c != '[' && c != '<' && c != '`' && c != '^';
}

/* The titles, the units or a row of Nsight Compute's CSV, as a spreadsheet saves it with tabs. */
static bool is_tabbed_table(const char *line)
{
    size_t digits = strspn(line, "0123456789"), tabs = 0;

    for (const char *tab = line; (tab = strchr(tab, '\t')); tab++)
        tabs++;
    if (line[0] == '"')
        return tabs > 10 && strstr(line, "\"\t\"");
    if (digits > 0)
        return line[digits] == '\t' && tabs > 10 && strchr(line, ' ');
    return strstr(line, "\tKernel Name\t") ||
           (strspn(line, "\t") > 7 && strstr(line, "/thread\t") && !strpbrk(line, "0123456789"));
}

bool plain_add(const char *line, struct text *out)
{
    bool is_intact = true, is_table = is_tabbed_table(line);

    if (is_fence(line))
        return true;
    while (*line) {
        const char *start = line;

        while (is_ordinary(*line))
            line++;
        text_add_bytes(out, start, (size_t)(line - start));
        if (is_table && *line == '\t') {
            text_add(out, ";");
            line++;
        } else if (*line)
            line = add_next(line, out, &is_intact);
    }
    return is_intact;
}
