#include "model/conflicts/purpose.h"

#include "base/text.h"
#include "model/banks.h"

#include <fnmatch.h>
#include <stdio.h>

#define MAX_TEXT_BYTES 256

/* By the text of an asm statement, or the name of a function or of a header's macro. */
static const struct {
    const char *pattern;
    struct purpose purpose;
} callees[] = {
    {"*ldmatrix*x1*", {"ldmatrix.x1", 16, true}}, {"*ldmatrix*x2*", {"ldmatrix.x2", 16, true}},
    {"*ldmatrix*x4*", {"ldmatrix.x4", 16, true}}, {"*stmatrix*x1*", {"stmatrix.x1", 16, true}},
    {"*stmatrix*x2*", {"stmatrix.x2", 16, true}}, {"*stmatrix*x4*", {"stmatrix.x4", 16, true}},
    {"*cp?async?cg*", {"cp.async", 16, true}},    {"*cp?async*16*", {"cp.async", 16, true}},
    {"*_matrix_sync", {NULL, 16, false}},
};

static struct span statement_of(struct flow *flow, const struct token *at)
{
    struct span span = {at, at};

    while (span.start > flow->function->start && !token_among(span.start - 1, "; { }"))
        span.start--;
    while (span.end < flow->function->end && !token_among(span.end, "; { }"))
        span.end++;
    flow_spend(flow, span.end - span.start);
    return span;
}

static struct purpose purpose_in(struct flow *flow, struct span statement)
{
    char text[MAX_TEXT_BYTES];

    for (const struct token *at = statement.start; at < statement.end; at++) {
        if (at->start[0] != '"' && !(at->kind == TOKEN_NAME && token_among(at + 1, "( <")))
            continue;
        if (!flow_spend(flow, MAX_TEXT_BYTES))
            break;
        snprintf(text, sizeof text, "%.*s", at->size, at->start);
        for (size_t i = 0; i < COUNT_OF(callees); i++)
            if (fnmatch(callees[i].pattern, text, FNM_CASEFOLD) == 0)
                return callees[i].purpose;
    }
    return (struct purpose){.is_access = true};
}

/* Whether the address is passed to a call or an asm statement, or dereferenced, just as it is. */
static bool is_taken_whole(const struct token *name)
{
    if (token_is(name - 1, "*"))
        return token_among(name - 2, "; { } ( , =") && !token_among(name + 1, "++ -- [");
    bool is_first =
        token_is(name - 1, "(") && (name[-2].kind == TOKEN_NAME || name[-2].start[0] == '"');

    return (is_first || token_is(name - 1, ",")) && token_among(name + 1, ", )");
}

/* An address that is kept in a variable is one access if the variable is only taken as it is.
 * This looks as far as the end of the block, or the variable's next value. */
static struct purpose purpose_of_variable(struct flow *flow, const struct token *name,
                                          const struct token *at)
{
    struct purpose purpose = {0};
    bool is_only_taken = true;

    for (int depth = 0; depth >= 0 && at < flow->function->end && flow_spend(flow, 1); at++) {
        depth += token_is(at, "{") - token_is(at, "}");
        if (!token_equals(at, name))
            continue;
        if (token_is(at + 1, "=") && !token_is(at - 1, "*"))
            break;
        is_only_taken = is_only_taken && is_taken_whole(at);
        if (!purpose.width)
            purpose = purpose_in(flow, statement_of(flow, at));
    }
    purpose.is_access &= is_only_taken;
    return purpose;
}

struct purpose purpose_of(struct flow *flow, const struct form *form)
{
    int width = banks_is_width(form->bytes) ? (int)form->bytes : 0;

    if (form->is_obscure || !form->is_address)
        return (struct purpose){NULL, width, !form->is_obscure};
    struct span statement = statement_of(flow, form->name);
    const struct token *first = form->whole.start, *sign = first, *after = form->whole.end;

    if (first - statement.start > 1 && text_starts_with(token_last_part(first[-2]).start, "atomic"))
        return (struct purpose){NULL, width, true};
    while (token_accept(&after, ")"))
        continue;
    while (sign > statement.start && !token_is(sign, "="))
        sign--;
    struct purpose purpose = purpose_in(flow, statement);

    if (!purpose.width && sign > statement.start && sign[-1].kind == TOKEN_NAME) {
        struct purpose kept = purpose_of_variable(flow, sign - 1, after);

        /* What a function returns may be an address or a value. Only its use can tell. */
        purpose = kept.width || sign + 1 == first ? kept : purpose;
    }
    if (!purpose.width && form->cast.start)
        purpose.width = width;
    /* A sum such as `s + n` that goes to other code is most often the start of an array. */
    purpose.is_access &= (purpose.instruction || (form->subscripts && !form->term_count)) &&
                         token_among(after, ", ; :");
    return purpose;
}
