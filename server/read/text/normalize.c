#include "read/text/normalize.h"

#include "base/text.h"
#include "base/utf8.h"
#include "read/text/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>

static const struct {
    const char *name;
    uint32_t code;
} entities[] = {{"&gt;", '>'},     {"&lt;", '<'},     {"&amp;", '&'},   {"&quot;", '"'},
                {"&apos;", '\''},  {"&nbsp;", ' '},   {"&ensp;", ' '},  {"&emsp;", ' '},
                {"&lsquo;", '\''}, {"&rsquo;", '\''}, {"&ldquo;", '"'}, {"&rdquo;", '"'}};

/* The last of these are colours whose escape character was lost, or spelt out. */
static const char *const markup[] = {
    "[code]",   "[/code]", "[CODE]",  "[/CODE]", "[code=@]", "[quote]", "[/quote]", "[QUOTE]",
    "[/QUOTE]", "</pre>",  "</code>", "</p>",    "<br~/>",   "```",     "[#m",      "[#;#m",
    "[#;#;#m",  "^[[#m",   "^[[#;#m", "^[[m",    "^[[K",     NULL};

/* After a name these are a template's argument, as in k<p>. */
static const char *const opening_tags[] = {"<pre>", "<code>", "<p>", "<br>", NULL};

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

/* 0 for a character that is dropped. */
static uint32_t plain_form(uint32_t code)
{
    if (code >= 0x2018 && code <= 0x201f) /* curly quotes */
        return code <= 0x201b ? '\'' : '"';
    if ((code >= 0x2010 && code <= 0x2013) || code == 0x2212) /* hyphens and minus */
        return '-';
    code = utf8_fold(code);
    return code > 0x10ffff || uc_is_general_category_withtable(code, UC_CATEGORY_MASK_Cc |
                                                                         UC_CATEGORY_MASK_Cf |
                                                                         UC_CATEGORY_MASK_Cs)
               ? 0
               : code;
}

/* The end of the HTML entity at `at`, or NULL. */
static const char *read_entity(const char *at, uint32_t *code)
{
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        *code = entities[i].code;
        if (text_starts_with(at, entities[i].name))
            return at + strlen(entities[i].name);
    }
    if (at[1] != '#' || !isalnum((unsigned char)at[2]))
        return NULL;
    bool is_hex = at[2] == 'x';
    char *end;

    *code = (uint32_t)strtoul(at + 2 + is_hex, &end, is_hex ? 16 : 10);
    return *end == ';' ? end + 1 : NULL;
}

/* The end of the markup at `at`, or NULL. */
static const char *past_markup(const char *at, bool follows_name)
{
    const char *end = *at == '\033' ? past_escape(at + 1) : pattern_match_any(at, markup);

    if (!end && (!follows_name || strcmp(at, "<br>") == 0))
        return pattern_match_any(at, opening_tags);
    return end;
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

char *normalize_line(char *line)
{
    const bool is_table = strchr(line, '\t') && is_tabbed_table(line);
    char *out = line;

    for (const char *at = is_fence(line) ? "" : line, *end; *at; at = end) {
        uint32_t code;

        if (normalize_keeps((unsigned char)*at)) {
            *out++ = *at;
            end = at + 1;
            continue;
        }
        if ((end = past_markup(at,
                               out > line && (isalnum((unsigned char)out[-1]) || out[-1] == '_'))))
            continue;
        if (*at != '&' || !(end = read_entity(at, &code))) {
            end = at;
            code = utf8_next(&end);
        }
        code = is_table && code == '\t' ? ';' : plain_form(code);
        if (code)
            out += max_of(u8_uctomb((uint8_t *)out, code, (int)(end - at)), 0);
    }
    *out = '\0';
    return out;
}
