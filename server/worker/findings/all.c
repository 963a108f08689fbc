#include "worker/findings/all.h"

void all_report(const json_t *parts, double seconds, struct result *result)
{
    size_t count = json_array_size(parts), failed = 0, inconclusive = 0;

    for (size_t i = 0; i < count; i++) {
        failed += json_object_get(json_array_get(parts, i), "error") != NULL;
        inconclusive += json_is_false(json_object_get(json_array_get(parts, i), "conclusive"));
    }
    result_add_figure(result, "probes", (double)count, UNIT_COUNT);
    result_add_figure(result, "probes_inconclusive", (double)inconclusive, UNIT_COUNT);
    result_add_figure(result, "probes_failed", (double)failed, UNIT_COUNT);
    result_add_figure(result, "measuring_ms", seconds * 1000, UNIT_MS);
    result_say(result, SENTENCE("all.done", NUMBER("answered", count - failed - inconclusive),
                                NUMBER("count", count), NUMBER("seconds", seconds)));
    if (inconclusive > 0)
        result_say_inconclusive(result,
                                SENTENCE("all.inconclusive", NUMBER("count", inconclusive)));
    if (failed > 0)
        result_say_inconclusive(result, SENTENCE("all.failed", NUMBER("count", failed)));
}
