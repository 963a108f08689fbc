/* What a diff or a check has to say of single kernels. */
#pragma once

#include "answer/change.h"
#include "read/paste.h"

struct notice {
    const struct kernel *before, *after; /* either may be NULL */
    enum outcome outcome;
    const char *kind; /* of the change, or the rule's name */
    json_t *message;  /* owned */
};

/* Start from {0} and end with notices_free. */
struct notices {
    struct notice *items;
    size_t count, capacity;
    int64_t outcomes[OUTCOME_COUNT];
    bool failed; /* memory ran out */
};

void notices_add(struct notices *notices, struct notice notice);
void notices_add_change(struct notices *notices, const struct language *language,
                        const struct change *change);
void notices_free(struct notices *notices);

/* Appends [{name, display_name, gpu, kind, worse, message, before, after}] as JSON text. */
void notices_add_json(const struct language *language, const struct notices *notices,
                      struct text *out);

/* The kernel as it is now, or as it last was. */
static inline const struct kernel *notice_kernel(const struct notice *notice)
{
    return notice->after ? notice->after : notice->before;
}
