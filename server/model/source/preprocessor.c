#include "model/source/preprocessor.h"

#include "model/source/expression.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MACROS 512
#define MAX_NESTING 32
#define MAX_EXPANSIONS (2 * LEXER_MAX_TOKENS)

struct macro {
    const struct token *name, *end; /* its text lies between them */
    bool takes_arguments, is_expanding;
};

enum branch {
    BRANCH_TAKEN,
    BRANCH_SOUGHT,
    BRANCH_PAST
};

struct preprocessor {
    struct macro macros[MAX_MACROS];
    enum branch branches[MAX_NESTING + 1]; /* the first stands for the file */
    int macro_count, nesting, expansions;
    struct warnings *warnings;
    struct remark *error;
};

void warnings_add(struct warnings *warnings, const struct remark_kind *kind, const struct token *at)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].code, kind->code) == 0)
            return;
    if (warnings->count < MAX_WARNINGS)
        warnings->items[warnings->count++] = (struct remark){kind->code, kind->key, *at};
}

static struct macro *find_macro(struct preprocessor *state, const struct token *name)
{
    for (int i = 0; name->kind == TOKEN_NAME && i < state->macro_count; i++)
        if (token_equals(state->macros[i].name, name))
            return &state->macros[i];
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_NESTING bounds it.
static bool expand(struct preprocessor *state, const struct token *token, int depth,
                   struct tokens *out)
{
    struct macro *macro = find_macro(state, token);
    bool ok = true;

    if (!macro || macro->takes_arguments || macro->is_expanding)
        return tokens_add(out, token, state->error);
    if (depth == MAX_NESTING || ++state->expansions > MAX_EXPANSIONS)
        return remark_set(state->error, &REMARK_TOO_MUCH, token);
    macro->is_expanding = true;
    for (const struct token *part = macro->name + 1; ok && part < macro->end; part++)
        ok = expand(state, part, depth + 1, out);
    macro->is_expanding = false;
    return ok;
}

static bool define(struct preprocessor *state, const struct token *name, const struct token *end)
{
    struct macro *macro = find_macro(state, name);

    if (!macro && state->macro_count == MAX_MACROS)
        return remark_set(state->error, &REMARK_TOO_MUCH, name);
    if (!macro)
        macro = &state->macros[state->macro_count++];
    *macro = (struct macro){name, end, name->start[name->size] == '('};
    for (const struct token *part = name; macro->takes_arguments && part < end; part++)
        if (token_is(part, "__shared__"))
            warnings_add(state->warnings, &REMARK_SHARED_IN_MACRO, name);
    return true;
}

static enum lookup read_undefined(struct expression *reader, int64_t *value)
{
    reader->at++;
    *value = 0;
    return LOOKUP_FOUND;
}

static bool expand_condition(struct preprocessor *state, const struct token *at,
                             const struct token *end, struct tokens *out)
{
    struct token stop = {TOKEN_END, "", 0, end[-1].line, end[-1].column + end[-1].size};
    bool is_asked = false, ok = true;

    for (; ok && at < end; at++) {
        struct token answer = {TOKEN_NUMBER, find_macro(state, at) ? "1" : "0", 1, at->line,
                               at->column};

        if (token_is(at, "defined")) {
            is_asked = true;
            continue;
        }
        ok = expand(state, is_asked && at->kind == TOKEN_NAME ? &answer : at, 0, out);
        is_asked = is_asked && at->kind != TOKEN_NAME;
    }
    return ok && tokens_add(out, &stop, state->error);
}

/* A condition that cannot be read, such as __has_include(...), counts as false. */
static bool holds(struct preprocessor *state, const struct token *word, const struct token *end)
{
    struct tokens tokens = {0};
    int64_t value = 0;

    if (!token_among(word, "if elif"))
        return token_is(word, "else") || token_is(word, "ifdef") == !!find_macro(state, word + 1);
    bool ok =
        expand_condition(state, word + 1, end, &tokens) &&
        expression_read_all(
            &(struct expression){tokens.items, state->error, .read_name = read_undefined}, &value);
    free(tokens.items);
    if (!ok)
        warnings_add(state->warnings, &REMARK_UNREAD_CONDITION, word);
    return ok && value;
}

static bool branch(struct preprocessor *state, const struct token *word, const struct token *end)
{
    if (token_among(word, "if ifdef ifndef")) {
        bool is_live = state->branches[state->nesting] == BRANCH_TAKEN;

        if (state->nesting == MAX_NESTING)
            return remark_set(state->error, &REMARK_TOO_DEEP, word);
        state->branches[++state->nesting] = is_live ? BRANCH_SOUGHT : BRANCH_PAST;
        warnings_add(state->warnings, &REMARK_CONDITIONAL, word);
    } else if (!state->nesting) {
        return token_is(word, "endif") || remark_set(state->error, &REMARK_UNEXPECTED, word);
    }
    enum branch *now = &state->branches[state->nesting];
    if (token_is(word, "endif"))
        state->nesting--;
    else if (*now != BRANCH_SOUGHT)
        *now = BRANCH_PAST;
    else if (holds(state, word, end))
        *now = BRANCH_TAKEN;
    return true;
}

static bool obey(struct preprocessor *state, const struct token *word, const struct token *end)
{
    if (word < end && token_among(word, "if ifdef ifndef elif else endif"))
        return branch(state, word, end);
    if (state->branches[state->nesting] != BRANCH_TAKEN || end - word < 2)
        return true;
    struct macro *macro = find_macro(state, word + 1);
    if (token_is(word, "undef") && macro)
        *macro = state->macros[--state->macro_count];
    if (token_is(word, "pragma") && token_is(word + 1, "pack"))
        warnings_add(state->warnings, &REMARK_PRAGMA_PACK, word);
    return !token_is(word, "define") || define(state, word + 1, end);
}

static bool run(struct preprocessor *state, const struct token *at, struct tokens *out)
{
    bool ok = true;

    while (ok && at->kind != TOKEN_END) {
        const struct token *first = at++;

        if (first->starts_line && token_is(first, "#")) {
            while (at->kind != TOKEN_END && !at->starts_line)
                at++;
            ok = obey(state, first + 1, at);
        } else if (state->branches[state->nesting] == BRANCH_TAKEN) {
            ok = expand(state, first, 0, out);
        }
    }
    return ok;
}

bool preprocess(const char *prelude, const char *source, struct tokens *out,
                struct warnings *warnings, struct remark *error)
{
    struct preprocessor state = {.warnings = warnings, .error = error};
    struct tokens first = {0}, rest = {0};
    bool ok = lexer_read(prelude, &first, error) && lexer_read(source, &rest, error) &&
              run(&state, first.items, out) && run(&state, rest.items, out) &&
              tokens_add(out, &rest.items[rest.count - 1], error);

    free(first.items);
    free(rest.items);
    return ok;
}
