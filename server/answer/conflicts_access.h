/* What is said of one traced access. */
#pragma once

#include "answer/conflicts_study.h"

/* The access with its worst warp. */
json_t *conflicts_access_to_json(const struct language *language, const struct study *study,
                                 const struct studied_access *access);
