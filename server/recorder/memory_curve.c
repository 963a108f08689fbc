#include "recorder/memory_curve.h"

#include <inttypes.h>

/* Joins the last span if it lies in the same stretch of time. There must be room for another. */
static void append(struct memory_curve *curve, struct memory_span span)
{
    struct memory_span *end = curve->spans + curve->span_count;

    if (curve->span_count == 0 ||
        end[-1].last.time_ms >> curve->span_shift != span.last.time_ms >> curve->span_shift) {
        curve->spans[curve->span_count++] = span;
        return;
    }
    if (span.peak.bytes > end[-1].peak.bytes)
        end[-1].peak = span.peak;
    end[-1].last = span.last;
}

void memory_curve_change(struct memory_curve *curve, int64_t time_ms, int64_t bytes)
{
    int64_t latest_ms = curve->span_count ? curve->spans[curve->span_count - 1].last.time_ms : 0;

    while (curve->span_count == MEMORY_SPANS) {
        curve->span_count = 0;
        curve->span_shift++;
        for (int i = 0; i < MEMORY_SPANS; i++)
            append(curve, curve->spans[i]);
    }
    curve->bytes += bytes;
    const struct memory_point point = {time_ms > latest_ms ? time_ms : latest_ms,
                                       curve->bytes > 0 ? curve->bytes : 0};

    append(curve, (struct memory_span){point, point});
}

static void write_point(struct memory_point point, FILE *file)
{
    fprintf(file, " %" PRId64 " %" PRId64, point.time_ms, point.bytes);
}

void memory_curve_write(const struct memory_curve *curve, int64_t end_ms, FILE *file)
{
    struct memory_point last = {0};

    for (int i = 0; i < curve->span_count; i++) {
        last = curve->spans[i].last;
        if (curve->spans[i].peak.bytes != last.bytes)
            write_point(curve->spans[i].peak, file);
        write_point(last, file);
    }
    if (end_ms > last.time_ms)
        write_point((struct memory_point){end_ms, last.bytes}, file);
}
