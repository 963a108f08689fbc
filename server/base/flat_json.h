/* A short cut past Jansson's reader, which would take half the time of a batch. */
#pragma once

#include <jansson.h>

/* A new object, if the text up to `end` is one of only counts, booleans and ASCII strings without
 * escapes. Anything else, valid or not, gives NULL and is for Jansson. A NUL must come at or
 * after `end`. */
json_t *flat_json_read(const char *text, const char *end);
