/* Matching the start of a text against a pattern, in which
 *   #  is one or more digits       @  is one or more letters, digits or any of _ . -
 *   ~  is any number of spaces     and all else stands for itself. */
#pragma once

#include "base/common.h"

/* The end of the match, or NULL. Nothing is tried twice. */
const char *pattern_match(const char *text, const char *pattern) __attribute__((nonnull));

/* The same for the first that matches, of a list that ends with NULL. */
const char *pattern_match_any(const char *text, const char *const *patterns)
    __attribute__((nonnull));
