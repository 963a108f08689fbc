/* Untrusted bytes. Every part and number is taken through these, which check the offset. */
#pragma once

#include "base/common.h"

#include <string.h>

struct span {
    const char *bytes; /* never NULL */
    size_t size;
};

#define SPAN_EMPTY ((struct span){"", 0})

static inline bool span_has(struct span span, uint64_t offset, uint64_t size)
{
    return offset <= span.size && size <= span.size - offset;
}

/* As much of that part as there is. */
static inline struct span span_part(struct span span, uint64_t offset, uint64_t size)
{
    size_t start = offset < span.size ? offset : span.size, rest = span.size - start;

    return (struct span){span.bytes + start, size < rest ? size : rest};
}

static inline struct span span_from(struct span span, uint64_t offset)
{
    return span_part(span, offset, span.size);
}

/* A little-endian number of up to 8 bytes; 0 beyond the end. */
static inline uint64_t span_number(struct span span, uint64_t offset, size_t size)
{
    uint64_t number = 0;

    if (span_has(span, offset, size))
        for (size_t i = 0; i < size; i++)
            number |= (uint64_t)(unsigned char)span.bytes[offset + i] << 8 * i;
    return number;
}

/* Whether a string literal stands at the offset. */
#define SPAN_MATCHES(span, offset, literal) span_matches(span, offset, literal, sizeof(literal) - 1)

static inline bool span_matches(struct span span, uint64_t offset, const char *text, size_t size)
{
    return span_has(span, offset, size) && memcmp(span.bytes + offset, text, size) == 0;
}

/* The offset of the next match; span.size if there is none. */
static inline size_t span_find(struct span span, size_t offset, const char *text)
{
    struct span rest = span_from(span, offset);
    const char *found = rest.size ? memmem(rest.bytes, rest.size, text, strlen(text)) : NULL;

    return found ? (size_t)(found - span.bytes) : span.size;
}
