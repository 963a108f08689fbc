/* The variants of a tuning run, as people read them. A variant is the member of that name. */
#pragma once

#include "base/language.h"

/* Appends `member` to the list in `groups` of the kernel that these name. Any may be NULL. */
void tuning_group(json_t *groups, const char *name, const char *config, const char *file,
                  const char *code, json_t *member);

/* Whether it has a time to show, which a variant that failed never has. */
bool tuning_is_timed(const json_t *variant);

/* Each appends nothing where the variant has none: "TILE=16 STAGES=2", and "0.85× ±1.2%". */
void tuning_text_add_defines(struct text *out, const json_t *variant);
void tuning_text_add_ratio(struct text *out, const json_t *variant);

/* New strings: "cap 64, TILE=16", and why it failed, which is empty if it did not. */
json_t *tuning_text_label(const struct language *language, const json_t *variant);
json_t *tuning_text_failure(const struct language *language, const json_t *variant);

/* A new string: what to use, and whether that was timed. `variant` is NULL if no row is
 * recommended, `can_launch` is of that row, and `is_timed` says whether any row has a time. */
json_t *tuning_text_advice(const struct language *language, const json_t *variant, bool is_timed,
                           bool can_launch);
