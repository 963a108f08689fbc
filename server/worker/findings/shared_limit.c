#include "worker/findings/shared_limit.h"

#include <math.h>

/* The whole range over the block sizes, since a limit should not move by a byte. */
static double spread_of(const struct launch_limit *found)
{
    double low = found[0].bytes, high = low;

    for (int i = 1; i < SHARED_LIMIT_BLOCK_SIZES; i++) {
        low = fmin(low, found[i].bytes);
        high = fmax(high, found[i].bytes);
    }
    return high > low ? (high - low) / high : 0;
}

static bool has_edges(const struct launch_limit *found)
{
    for (int i = 0; i < SHARED_LIMIT_BLOCK_SIZES; i++)
        if (!found[i].error || found[i].bytes == 0)
            return false;
    return true;
}

static void add_line(struct result *result, const char *name, const char *label,
                     const struct launch_limit *found)
{
    double bytes[SHARED_LIMIT_BLOCK_SIZES];

    for (int i = 0; i < SHARED_LIMIT_BLOCK_SIZES; i++)
        bytes[i] = found[i].bytes;
    result_add_line(result, name, label, bytes);
}

static void add_plot(const struct shared_limit *limits, struct result *result)
{
    result_add_plot(result, &(struct plot){"shared_limit",
                                           {"axis.limit_threads", UNIT_COUNT, .logarithmic = true},
                                           {"axis.limit_bytes", UNIT_BYTES},
                                           SHARED_LIMIT_BLOCK_SIZES,
                                           limits->threads});
    add_line(result, "default", "line.limit_default", limits->plain);
    add_line(result, "opt_in", "line.limit_opt_in", limits->opt_in);
}

static void say_if_unlike_reported(double found, double reported, struct result *result)
{
    if (reported > 0 && found != reported)
        result_say(result, SENTENCE("finding.shared_limit.differs", NUMBER("found", found),
                                    NUMBER("reported", reported)));
}

static void say_limits(const struct shared_limit *limits, struct result *result)
{
    const struct launch_limit *plain = &limits->plain[0], *opt_in = &limits->opt_in[0];

    result_say(result,
               SENTENCE("finding.shared_limit.default", NUMBER("bytes", plain->bytes),
                        TEXT("error", plain->error), TEXT("description", plain->description)));
    result_say(result, SENTENCE(opt_in->bytes > plain->bytes ? "finding.shared_limit.opt_in"
                                                             : "finding.shared_limit.no_opt_in",
                                NUMBER("bytes", opt_in->bytes), TEXT("error", opt_in->error)));
    result_say(result, SENTENCE("finding.shared_limit.per_block",
                                NUMBER("threads", limits->threads[SHARED_LIMIT_BLOCK_SIZES - 1])));
    say_if_unlike_reported(plain->bytes, limits->reported_default_bytes, result);
    say_if_unlike_reported(opt_in->bytes, limits->reported_opt_in_bytes, result);
}

void shared_limit_report(const struct shared_limit *limits, struct result *result)
{
    double spread = fmax(spread_of(limits->plain), spread_of(limits->opt_in));

    if (!has_edges(limits->plain) || !has_edges(limits->opt_in)) {
        result_say_inconclusive(result, PHRASE("finding.shared_limit.no_edge"));
    } else if (spread > 0) {
        result_say_inconclusive(result, PHRASE("finding.shared_limit.uneven"));
    } else {
        result_add_figure(result, "default_bytes", limits->plain[0].bytes, UNIT_BYTES);
        result_add_figure(result, "opt_in_bytes", limits->opt_in[0].bytes, UNIT_BYTES);
        say_limits(limits, result);
    }
    result_add_figure(result, "spread_percent", 100 * spread, UNIT_PERCENT);
    add_plot(limits, result);
}
