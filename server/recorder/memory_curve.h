/* One GPU's allocated bytes over time, in a fixed number of points. Start from {0}. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* Two points each, and one for the end, stay within the document's 512. */
#define MEMORY_SPANS 255

struct memory_point {
    int64_t time_ms, bytes;
};

struct memory_curve {
    struct memory_span {
        struct memory_point peak, last;
    } spans[MEMORY_SPANS];
    int span_count;
    int span_shift; /* a span is 2 to this power milliseconds long */
    int64_t bytes;
};

/* `bytes` is negative for a release. */
void memory_curve_change(struct memory_curve *curve, int64_t time_ms, int64_t bytes);

/* Writes " TIME BYTES" for each point. The peak is always among them. */
void memory_curve_write(const struct memory_curve *curve, int64_t end_ms, FILE *file);
