/* A cure, written out as code and as a new request. */
#pragma once

#include "answer/conflicts_study.h"

/* A new {code, cute, request}, where the request is `input` with the cure applied. NULL if the
 * array's declaration is not written out in the source. */
json_t *conflicts_code(const struct study *study, const json_t *input, const struct variable *array,
                       const struct cure *cure);
