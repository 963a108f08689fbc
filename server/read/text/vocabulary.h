/* As much of the tools' wording as it takes to tell a new line from the rest of a wrapped one. */
#pragma once

#include "base/common.h"

/* Whether the text starts as only a new line of some tool does. */
bool vocabulary_opens_record(const char *text);

/* Whether it starts with the label of a row, as a field of CSV also may. */
bool vocabulary_opens_row(const char *text);

/* Whether it starts as only the later part of a tool's line does. */
bool vocabulary_continues(const char *text);

/* Whether the text before `end` stops as only the earlier part of a tool's line does. */
bool vocabulary_awaits(const char *start, const char *end);

/* Whether the two pieces together are a word that the tools print. Either may be empty. */
bool vocabulary_has(const char *start, size_t start_size, const char *rest, size_t rest_size);
