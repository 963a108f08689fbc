#include "model/conflicts/uses.h"

#include "model/conflicts/statements.h"

static void add_uses(struct uses *uses, struct flow *flow, const struct layout_kernel *kernel,
                     const struct function *function)
{
    statements_read(flow, kernel, function);
    for (const struct step *at = flow->steps; at < flow->steps + flow->step_count; at++) {
        if (at->kind != STEP_USE)
            continue;
        uses->is_cut |= uses->count == USES_MAX;
        if (uses->count < USES_MAX)
            uses->items[uses->count++] =
                (struct use){kernel,   function, flow->locals[at->local].array, at->start, at->end,
                             at->sign, at->line};
    }
    uses->is_cut |= flow->is_cut;
}

void uses_find(struct uses *uses, struct flow *flow, const struct layout_kernel *kernel)
{
    const struct function *functions = flow->layout->outline->functions, *last = functions;

    if (kernel->count)
        add_uses(uses, flow, kernel, &kernel->body);
    /* A function's variables lie side by side. */
    for (size_t i = 0; kernel->body.name && i < kernel->count; i++) {
        const struct function *function = &functions[kernel->variables[i].function];

        if (function != functions && function != last && function->start != kernel->body.start)
            add_uses(uses, flow, kernel, function);
        last = function;
    }
}

bool uses_match(const struct token *start, const struct token *end, const struct token *other,
                const struct token *other_end)
{
    if (end - start != other_end - other)
        return false;
    while (start < end && token_equals(start, other))
        start++, other++;
    return start == end;
}
