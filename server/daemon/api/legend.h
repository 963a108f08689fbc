/* The catalogue's words about a row of a table. */
#pragma once

#include "base/language.h"

/* The sentence TOPIC.NAME.PART, or TOPIC.NAME for a NULL part, as a new JSON string. */
json_t *legend_say(const struct language *language, const char *topic, const char *name,
                   const char *part);
