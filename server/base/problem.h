/* Why a request was refused, in the reader's language (RFC 9457). */
#pragma once

#include "base/language.h"

struct problem {
    const struct language *language; /* set by whoever owns the problem, before any use */
    int status;                      /* HTTP */
    const char *code;                /* stable; a string constant */
    char field[80];                  /* empty unless one field is at fault */
    int line, column; /* within that field's text, from 1; 0 unless one place is at fault */
    char detail[1024];
    char unknown[2048]; /* names that need a value, each ended by a line feed */
    json_t *record; /* unless NULL, gets the detail's `key` and `values`, to say it again later */
};

/* Each of these fills the problem and returns false, for `return problem_set(...)`. */
bool problem_set(struct problem *problem, int status, const char *code,
                 const struct sentence *detail);

/* A 400 that blames one field. */
bool problem_in_field(struct problem *problem, const char *field, const char *code,
                      const struct sentence *detail);

/* A 400 "invalid_field" that quotes the value and says what `expected` says instead. */
bool problem_invalid(struct problem *problem, const char *field, const json_t *value,
                     const struct sentence *expected);

/* A 400 "missing_field" that says what `expected` says. */
bool problem_missing(struct problem *problem, const char *field, const struct sentence *expected);

/* A 400 "unknown_field" that suggests the nearest of the names. */
bool problem_unknown_field(struct problem *problem, const char *field, const char *const *names,
                           size_t count);

/* A 400 "invalid_json" for a body that Jansson could not read. */
bool problem_invalid_json(struct problem *problem, const json_error_t *error);

/* Adds a name that needs a value, if it is new and fits. Call it after filling the problem. */
void problem_add_unknown(struct problem *problem, const char *name, int size);

/* A new problem document. */
json_t *problem_to_json(const struct problem *problem);
