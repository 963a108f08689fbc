#include "read/text/seam.h"

#include "read/text/shape.h"
#include "read/text/vocabulary.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS DIGITS "_$"

/* Enough of a row of CSV to hold its launch's number and its process's. */
#define CSV_KEY_BYTES 24

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " ");
}

static char last_of(const struct head *head)
{
    return head->end > head->last ? head->end[-1] : '\0';
}

/* The start of the run of these characters that ends the head's last piece. */
static const char *last_run(const struct head *head, const char *set)
{
    const char *start = head->end;

    while (start > head->last && is_among(start[-1], set))
        start--;
    return start;
}

struct head head_start(const char *piece)
{
    static const char *const logs[] = {"ptxas", "nvlink", "info", "# bytes", "REG:", NULL};
    const char *text = past_spaces(piece);
    struct head head = {text, .indent = (size_t)(text - piece)};

    head.is_csv = *text == '"' && strstr(text, "\",\"");
    head.is_log = shape_match_any(text, logs);
    head.is_row = !head.is_log && vocabulary_opens_row(text);
    head_extend(&head, piece);
    return head;
}

void head_extend(struct head *head, const char *piece)
{
    head->last = piece;
    for (; *piece; piece++) {
        head->is_quoted ^= *piece == '"' || (*piece == '\'' && head->is_log);
        head->open_brackets += (*piece == '(' || *piece == '[') - (*piece == ')' || *piece == ']');
    }
    head->end = piece;
    const char *name = last_run(head, NAME_CHARACTERS);

    head->is_in_name = (head->is_in_name && name == head->last) ||
                       (*name == '_' && (!name[1] || name[1] == 'Z' || name[1] == '_'));
}

static bool cuts_word(const struct head *head, const char *next)
{
    const char *start = last_run(head, LETTERS);
    size_t before = (size_t)(head->end - start), after = strspn(next, LETTERS);

    return before && after && vocabulary_has(start, before, next, after);
}

static bool cuts_name(const struct head *head, const char *next)
{
    const char *end = next + strspn(next, NAME_CHARACTERS);

    return head->is_in_name && end > next &&
           (!*end || is_among(*end, "'\"@") || strcmp(end, ":") == 0);
}

/* No number has two points. */
static bool parts_decimals(const struct head *head, const char *next)
{
    const char *start = last_run(head, DIGITS ".,");

    return isdigit((unsigned char)last_of(head)) && isdigit((unsigned char)*next) &&
           memchr(start, '.', (size_t)(head->end - start)) && next[strspn(next, DIGITS ",")] == '.';
}

static bool cuts_rule(const struct head *head, const char *next)
{
    return head->indent > 1 && shape_match(head->first, "---") &&
           shape_match(next + (*next == ' '), "-");
}

static bool cuts_number(const struct head *head, const char *next)
{
    const char *start = last_run(head, DIGITS ".,"), *end = next + strspn(next, DIGITS ".,");

    if (parts_decimals(head, next) || (last_of(head) == ',' && strspn(next, DIGITS) != 3))
        return false;
    return start < head->end && isdigit((unsigned char)*start) &&
           (isdigit((unsigned char)*next) || shape_match(next, ".#") || shape_match(next, ",#")) &&
           (!*end || is_among(*end, ")]'\"") || vocabulary_continues(past_spaces(end)));
}

/* Rows differ in their first field, and agree in the second: the process. */
static bool opens_csv_row(const struct head *head, const char *next)
{
    const char *ours = shape_match(next, "\"#\","), *end = ours ? shape_match(ours, "\"#\"") : NULL;

    return end &&
           memmem(head->first, strnlen(head->first, CSV_KEY_BYTES), ours, (size_t)(end - ours));
}

static enum seam judge_csv(const struct head *head, const char *next)
{
    if (opens_csv_row(head, next) && (!head->is_quoted || strlen(next) > CSV_KEY_BYTES))
        return SEAM_BREAK;
    if (head->is_quoted)
        return cuts_word(head, next) ? SEAM_WORD : SEAM_OPEN;
    return *next == ',' || (last_of(head) == ',' && *next == '"') ? SEAM_WORD : SEAM_BREAK;
}

/* The rows of a table, or of a list, are indented alike. */
static bool is_sibling(const struct head *head, const char *next)
{
    static const char *const units[] = {"Kbyte", "SM ~#", NULL};
    const char *text = past_spaces(next);

    return head->indent >= 2 && (size_t)(text - next) == head->indent &&
           !shape_match_any(text, units) &&
           (isupper((unsigned char)*text) || is_among(*text, "#") || shape_match(text, "-----"));
}

static bool is_unfinished(const struct head *head, const char *next)
{
    const char *text = past_spaces(next);

    if (vocabulary_awaits(head->last, head->end) || vocabulary_continues(text) ||
        is_among(*text, ",:)]"))
        return true;
    if (head->is_log)
        return head->is_quoted || head->open_brackets > 0 || last_of(head) == ',' || *text == '\'';
    if (strstr(text, ")x(") || strstr(text, ", Context "))
        return head->open_brackets > 0 ||
               (head->indent > 0 && text - next < 2 && !shape_match(head->first, "--") &&
                !vocabulary_continues(head->first) && !vocabulary_opens_record(head->first) &&
                !head->is_row);
    return head->indent > 0 && (head->open_brackets > 0 || last_of(head) == ',');
}

static bool may_be_value(const struct head *head, const char *next)
{
    static const char *const values[] = {"#", "(#", "@/@ ~#", "@ ~#", "% ~#", NULL};
    const char *text = past_spaces(next);

    if (isdigit((unsigned char)last_of(head)) && text[strspn(text, DIGITS "., ")])
        return false; /* only a summary's further values follow a value */
    return !head->is_log && (head->indent > 0 || head->is_row) && shape_match_any(text, values) &&
           (!isupper((unsigned char)*text) || is_among(*text, "KM"));
}

enum seam seam_judge(const struct head *head, const char *next, const char *bare)
{
    bare = past_spaces(bare);
    if (!*past_spaces(next) || !*head->first || vocabulary_opens_record(bare))
        return SEAM_BREAK;
    if (head->is_csv)
        return judge_csv(head, next);
    if (vocabulary_opens_row(bare) || is_sibling(head, next) || shape_match(bare, "\"#\",\""))
        return SEAM_BREAK;
    if (cuts_word(head, next) || cuts_name(head, next) || cuts_rule(head, next))
        return SEAM_WORD;
    if (cuts_number(head, next))
        return SEAM_NUMBER;
    if (is_unfinished(head, next))
        return SEAM_OPEN;
    return may_be_value(head, next) ? SEAM_VALUE : SEAM_UNCLEAR;
}

bool seam_lost_space(const struct head *head, const char *next)
{
    const char *start = last_run(head, LETTERS);
    size_t before = (size_t)(head->end - start), after = strspn(next, LETTERS);
    bool ends_word = before >= 2 && (start == head->last || is_among(start[-1], " \"/")) &&
                     vocabulary_has(start, before, "", 0);
    bool starts_word = after >= 2 && next[after] != '_' && vocabulary_has(next, after, "", 0);

    /* The last is Nsight Compute's "float *". */
    if (parts_decimals(head, next) || vocabulary_awaits(head->last, head->end) ||
        (*next == '*' && before && !head->is_log))
        return true;
    if (last_of(head) == ',')
        return *next != '"' && !cuts_number(head, next) &&
               (head->open_brackets == 0 || head->end - head->last < 2 || !islower(head->end[-2]) ||
                !islower((unsigned char)*next) || starts_word);
    if (ends_word)
        return starts_word || isdigit((unsigned char)*next) || shape_match(next, "_Z") ||
               (head->is_log && (*next == '(' || (*next == '\'' && !head->is_quoted)));
    return (starts_word && is_among(last_of(head), DIGITS "):")) ||
           (last_of(head) == '\'' && !head->is_quoted && starts_word) ||
           shape_match(next, "(target") || (last_of(head) == ':' && shape_match(next, "sm_"));
}
