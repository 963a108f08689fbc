/* A line's length proves nothing: a table's rows are all as long as each other. So a first pass
 * counts the widths at which the wording shows a cut, and the second also joins the other lines of
 * those widths, unless what follows them starts a line. */
#include "read/text/unwrap.h"

#include "base/task.h"
#include "read/text/prefix.h"
#include "read/text/seam.h"

#include <ctype.h>

#define MIN_WIDTH 30
#define MAX_WIDTH 512

/* Below this, labels are cut in more places than the vocabulary knows, so each join is a guess. */
#define SURE_WIDTH 60

/* How far short of the width a piece may fall by losing the spaces at its edges. */
#define SLACK 4

struct unwrapper {
    struct paste *paste;
    const char *at, *end;     /* the present piece, with its prefixes; and the end of the last */
    char prefixes[MAX_WIDTH]; /* of the line's first piece */
    int line;
    int cuts[MAX_WIDTH + SLACK + 1]; /* by width */
    int bare_rests[MAX_WIDTH + 1]; /* by width: prefixed lines that one without a prefix follows */
    bool has_cuts, has_wide_join, has_indents;
    bool has_bare_rests; /* the prefixes came before the wrap, so each starts a line */
    struct text *out;    /* NULL in the first pass */
};

/* A console gives a Chinese character two columns, and a script that wraps may give it one. */
static size_t width_of(const struct unwrapper *unwrapper, const char *piece)
{
    size_t characters = 0, wide = 0;

    for (const unsigned char *at = (const unsigned char *)piece; *at; at++) {
        characters += (*at & 0xc0) != 0x80;
        wide += *at >= 0xe3;
    }
    if (characters + wide > MAX_WIDTH)
        return MAX_WIDTH;
    return unwrapper->cuts[characters] ? characters : characters + wide;
}

/* Whether more cuts were seen a little further right. */
static bool falls_short(const struct unwrapper *unwrapper, size_t width)
{
    for (size_t wider = width + 1; wider <= width + SLACK; wider++) {
        if (unwrapper->cuts[wider] > unwrapper->cuts[width])
            return true;
    }
    return false;
}

static bool is_wrap(const struct unwrapper *unwrapper, enum seam seam, size_t width)
{
    if (seam == SEAM_BREAK)
        return false;
    if (seam >= SEAM_OPEN && width >= MIN_WIDTH)
        return true;
    if (!unwrapper->out)
        return false;
    return unwrapper->cuts[width] || falls_short(unwrapper, width) ||
           (seam >= SEAM_VALUE && unwrapper->has_cuts);
}

static void note_cut(struct unwrapper *unwrapper, size_t width)
{
    unwrapper->cuts[width]++;
    unwrapper->has_cuts = true;
}

static void count_cut(struct unwrapper *unwrapper, const struct head *head, const char *next,
                      enum seam seam, size_t width)
{
    bool is_exact = seam != SEAM_OPEN || *next == ' ' || !seam_lost_space(head, next);

    unwrapper->has_wide_join |= width >= SURE_WIDTH;
    if (is_exact && width < MAX_WIDTH)
        note_cut(unwrapper, width);
}

/* Adds the space that the seam lost, if it lost one. Says whether that was a guess. */
static bool mend_space(const struct unwrapper *unwrapper, const struct head *head, const char *next,
                       enum seam seam, size_t width)
{
    if (*next == ' ' || head->end[-1] == ' ' || seam == SEAM_WORD)
        return false;
    bool is_short = falls_short(unwrapper, width), is_full = unwrapper->cuts[width] && !is_short;
    bool has_space = is_short && unwrapper->has_indents;
    bool parts_digits = isdigit((unsigned char)head->end[-1]) && isdigit((unsigned char)*next);
    bool is_guess = (!unwrapper->has_indents && is_short && isalnum((unsigned char)*next)) ||
                    (seam == SEAM_UNCLEAR && parts_digits);

    if (seam == SEAM_NUMBER)
        is_guess = has_space || unwrapper->cuts[width] < 2;
    else if (seam_lost_space(head, next))
        has_space = true, is_guess = false;
    else if (seam == SEAM_VALUE && !is_full && !is_short)
        has_space = true, is_guess = parts_digits;
    if (has_space)
        text_add(unwrapper->out, " ");
    return is_guess;
}

static void mend(const struct unwrapper *unwrapper, const struct head *head, const char *next,
                 enum seam seam, size_t width)
{
    /* The values of CSV have no wording by which to check a join. */
    if (mend_space(unwrapper, head, next, seam, width) || head->is_csv || !unwrapper->has_wide_join)
        paste_warn(unwrapper->paste, "wrapped_line", unwrapper->line,
                   SENTENCE("text.wrapped_line", NUMBER("line", unwrapper->line),
                            NUMBER("next", unwrapper->line + 1)));
}

/* Once may be a remark amid a quote, but twice at one width is a console's doing. */
static void count_bare_rest(struct unwrapper *unwrapper, size_t width)
{
    if (width >= MIN_WIDTH && width < MAX_WIDTH && ++unwrapper->bare_rests[width] >= 2) {
        note_cut(unwrapper, width);
        unwrapper->has_bare_rests = true;
    }
}

/* Steps to the next line, and gives its text if it is the rest of the head. */
static const char *next_piece(struct unwrapper *unwrapper, const struct head *head)
{
    const char *piece = unwrapper->at;

    unwrapper->at = head->end + 1;
    if (unwrapper->at >= unwrapper->end || !*unwrapper->at)
        return NULL;
    const char *next = prefix_skip_shared(unwrapper->at, unwrapper->prefixes);
    bool is_prefixed = next != unwrapper->at, was_prefixed = head->last != piece;

    if (is_prefixed && (!was_prefixed || unwrapper->has_bare_rests))
        return NULL;
    enum seam seam = seam_judge(head, next, prefix_skip(next));
    size_t width = seam == SEAM_BREAK ? 0 : width_of(unwrapper, piece);

    if (!unwrapper->out && was_prefixed && !is_prefixed)
        count_bare_rest(unwrapper, width);
    if (!is_wrap(unwrapper, seam, width))
        return NULL;
    if (unwrapper->out)
        mend(unwrapper, head, next, seam, width);
    else
        count_cut(unwrapper, head, next, seam, width);
    return next;
}

static void take_line(struct unwrapper *unwrapper)
{
    const char *piece = prefix_skip(unwrapper->at);
    size_t prefixed = (size_t)(piece - unwrapper->at);
    struct head head = head_start(piece);
    int first = unwrapper->line + 1;

    *stpncpy(unwrapper->prefixes, unwrapper->at, prefixed < MAX_WIDTH ? prefixed : 0) = '\0';
    while (piece) {
        unwrapper->line++;
        unwrapper->has_indents = unwrapper->has_indents || *piece == ' ';
        if (unwrapper->out)
            text_add(unwrapper->out, piece);
        if ((piece = next_piece(unwrapper, &head)))
            head_extend(&head, piece);
    }
    for (int line = first; unwrapper->out && line <= unwrapper->line; line++)
        text_add_bytes(unwrapper->out, "", 1);
}

void unwrap_lines(struct paste *paste, const struct text *lines, struct text *out)
{
    struct unwrapper unwrapper = {paste, .end = text_string(lines) + lines->size};

    for (int pass = 0; pass < 2; pass++) {
        unwrapper.at = text_string(lines);
        unwrapper.line = 0;
        unwrapper.out = pass ? out : NULL;
        while (unwrapper.at < unwrapper.end && !task_must_stop())
            take_line(&unwrapper);
    }
}
