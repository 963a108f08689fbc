/* Holding a build to rules, and to a baseline. */
#pragma once

#include "answer/notices.h"
#include "read/rules.h"

struct check {
    /* FINE only if every rule was checked, and held. UNKNOWN outranks WORSE. */
    enum outcome outcome;
    struct notices findings; /* failures first; none of them is FINE */
    json_t *obstacles;       /* sentences on what stood in the way, apart from single kernels */
    size_t kernel_count, exempt_count;
    size_t old_spill_count; /* kernels whose spills the baseline allows */
};

/* Gives the kernels of both builds the launches that the rules name, and judges the new one.
 * `baseline` may be NULL. If the rules have patterns, both must have been demangled. The result
 * borrows the kernels; end it with check_free. */
struct check check_of(const struct rules *rules, struct paste *baseline, struct paste *build);
void check_free(struct check *check);

/* A new string. */
json_t *check_summary(const struct language *language, const struct check *check);

/* Appends {status, message, obstacles, findings} as JSON text. */
void check_add_json(const struct language *language, const struct check *check, struct text *out);
