/* The bank conflicts of a pattern of accesses. */
#pragma once

#include "contract/pattern_json.h"

/* The answer in the problem's language; or NULL with the problem set. */
json_t *pattern_answer(const struct pattern_input *input, struct problem *problem);
