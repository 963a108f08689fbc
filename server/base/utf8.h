/* Reading and clipping UTF-8 that came from outside. */
#pragma once

#include "base/common.h"

#define UTF8_INVALID UINT32_MAX

/* Decodes the character at *cursor and steps past it. A malformed sequence gives UTF8_INVALID and
 * a step of one byte. The text must end with a NUL. */
uint32_t utf8_next(const char **cursor);

/* The size of the byte order mark that the bytes start with, or 0. */
size_t utf8_mark_size(const char *bytes, size_t size);

/* A space for any kind of space, and the usual form of a full-width character. */
uint32_t utf8_fold(uint32_t code);

/* Copies as much of the string as fits, as valid UTF-8 on one line: malformed bytes become "?",
 * control characters a space, and a cut is marked with an ellipsis. Returns out. size >= 4. */
const char *utf8_clip(char *out, size_t size, const char *string);

/* A user's text, short and safe enough to quote in a message. Lives until the block ends. */
#define EXCERPT(string) utf8_clip((char[80]){0}, 80, (string))
