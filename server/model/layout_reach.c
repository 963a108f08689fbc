#include "model/layout_reach.h"

#include <string.h>

static void reach_from_body(struct outline *outline, const struct function *body,
                            struct reach *reach)
{
    struct symbols *symbols = &outline->parser.symbols;

    for (const struct token *at = body->start; at < body->end && symbols_spend(symbols, 1); at++) {
        struct token name = *at;
        const char *dot = at->kind == TOKEN_NAME ? memchr(at->start, '.', at->size) : NULL;

        name.size = dot ? (int)(dot - at->start) : at->size;
        const struct symbol *symbol = symbols_find(symbols, body->scope, &name);
        if (symbol && symbol->kind == SYMBOL_OBJECT && !symbol->error.code)
            reach->variables[symbol->value] = true;
        if (at->kind != TOKEN_NAME || !token_among(at + 1, "( <"))
            continue;
        for (int i = outline_find(outline, at); i && symbols_spend(symbols, 1);
             i = outline->functions[i].overload)
            if (!outline->functions[i].is_kernel && !reach->functions[i]) {
                reach->functions[i] = true;
                reach->queue[reach->queued++] = (short)i;
            }
    }
}

void reach_from(struct outline *outline, const struct function *kernel, struct reach *reach)
{
    reach_from_body(outline, kernel, reach);
    for (int i = 0; i < reach->queued; i++)
        reach_from_body(outline, &outline->functions[reach->queue[i]], reach);
}
