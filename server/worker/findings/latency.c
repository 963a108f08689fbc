#include "worker/findings/latency.h"

#include "worker/findings/memory_levels.h"

#include <math.h>

/* A point this far below the one before it was disturbed, since latency only rises with size. */
static const double OUTLIER_FACTOR = 0.9;
static const double MAX_SHARE_OF_OUTLIERS = 0.08;

static const struct level_names {
    const char *label, *cycles, *ns, *finding;
} names[LEVEL_COUNT] = {
    [LEVEL_L1] = {"level.l1", "l1_cycles", "l1_ns", "finding.latency.l1"},
    [LEVEL_L2] = {"level.l2", "l2_cycles", "l2_ns", "finding.latency.l2"},
    [LEVEL_L2_FAR] = {"level.l2_far", "l2_far_cycles", "l2_far_ns", "finding.latency.l2_far"},
    [LEVEL_DRAM] = {"level.dram", "dram_cycles", "dram_ns", "finding.latency.dram"},
};

static double level_ns(const struct latency *latency, const struct plateau *plateau)
{
    return statistics_median(&latency->ns[plateau->first], plateau->last - plateau->first + 1);
}

/* NAN, and so no figure, unless the curve shows both the level and its end. */
static double size_of(const struct memory_levels *levels, enum memory_level level)
{
    double bytes = levels->plateau[level].edge_bytes;

    return bytes > 0 ? round(bytes / KIB) * KIB : NAN;
}

static void add_sizes(const struct memory_levels *levels, struct result *result)
{
    bool split = levels->found[LEVEL_L2_FAR];

    result_add_figure(result, "l1_bytes", size_of(levels, LEVEL_L1), UNIT_BYTES);
    if (split)
        result_add_figure(result, "l2_near_bytes", size_of(levels, LEVEL_L2), UNIT_BYTES);
    result_add_figure(result, "l2_bytes", size_of(levels, split ? LEVEL_L2_FAR : LEVEL_L2),
                      UNIT_BYTES);
}

static void add_figures(const struct latency *latency, const struct memory_levels *levels,
                        struct result *result)
{
    double spread = NAN;

    result_add_figure(result, "shared_cycles", latency->shared_cycles, UNIT_CYCLES);
    result_add_figure(result, "shared_ns", latency->shared_ns, UNIT_NS);
    for (int level = 0; level < LEVEL_COUNT; level++) {
        const struct plateau *plateau = &levels->plateau[level];

        if (!levels->found[level])
            continue;
        result_add_figure(result, names[level].cycles, plateau->value, UNIT_CYCLES);
        result_add_figure(result, names[level].ns, level_ns(latency, plateau), UNIT_NS);
        spread = fmax(spread, plateau->spread);
    }
    if (levels->found[LEVEL_L2]) {
        result_add_figure(result, "l2_nearest_sm_cycles", latency->nearest_sm_cycles, UNIT_CYCLES);
        result_add_figure(result, "l2_farthest_sm_cycles", latency->farthest_sm_cycles,
                          UNIT_CYCLES);
    }
    add_sizes(levels, result);
    result_add_figure(result, "spread_percent", 100 * spread, UNIT_PERCENT);
}

static void add_plot(const struct latency *latency, const struct memory_levels *levels,
                     enum unit unit, struct result *result)
{
    bool in_ns = unit == UNIT_NS;

    result_add_plot(result, &(struct plot){in_ns ? "latency_ns" : "latency_cycles",
                                           {"axis.working_set", UNIT_BYTES, .logarithmic = true},
                                           {"axis.latency", unit},
                                           (size_t)latency->count,
                                           .x_values = latency->bytes});
    result_add_line(result, "global", "line.global_load", in_ns ? latency->ns : latency->cycles);
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (levels->found[level])
            result_add_band(result, names[level].label,
                            latency->bytes[levels->plateau[level].first],
                            latency->bytes[levels->plateau[level].last]);
}

static void say_levels(const struct latency *latency, const struct memory_levels *levels,
                       struct result *result)
{
    result_say(result,
               SENTENCE("finding.latency.shared", NUMBER("cycles", round(latency->shared_cycles)),
                        NUMBER("ns", round(latency->shared_ns))));
    for (int level = 0; level < LEVEL_COUNT; level++) {
        const struct plateau *plateau = &levels->plateau[level];

        if (levels->found[level])
            result_say(result,
                       SENTENCE(names[level].finding, NUMBER("cycles", round(plateau->value)),
                                NUMBER("ns", round(level_ns(latency, plateau))),
                                NUMBER("from", latency->bytes[plateau->first]),
                                NUMBER("to", latency->bytes[plateau->last])));
    }
}

static bool is_noisy(const struct latency *latency)
{
    int outliers = 0;

    for (int i = 1; i < latency->count; i++)
        outliers += latency->cycles[i] < latency->cycles[i - 1] * OUTLIER_FACTOR;
    return outliers > latency->count * MAX_SHARE_OF_OUTLIERS;
}

/* The key of the reason to distrust the curve, or NULL. */
static const char *doubt(const struct latency *latency, const struct memory_levels *levels)
{
    const bool *found = levels->found;

    if (is_noisy(latency))
        return "finding.latency.noisy";
    if (!found[LEVEL_DRAM] &&
        latency->bytes[latency->count - 1] < MEMORY_L2_EXHAUSTED * latency->reported_l2_bytes)
        return "finding.latency.too_small";
    if (!found[LEVEL_L2] || !found[LEVEL_DRAM] || (latency->l1_caches_globals && !found[LEVEL_L1]))
        return "finding.latency.no_levels";
    return NULL;
}

void latency_report(const struct latency *latency, struct result *result)
{
    const struct curve curve = {latency->count, latency->bytes, latency->cycles};
    struct memory_levels levels = memory_levels_find(&curve, latency->reported_l2_bytes);
    const char *reason = doubt(latency, &levels);

    add_figures(latency, &levels, result);
    add_plot(latency, &levels, UNIT_CYCLES, result);
    add_plot(latency, &levels, UNIT_NS, result);
    if (reason)
        result_say_inconclusive(
            result, SENTENCE(reason, NUMBER("largest", latency->bytes[latency->count - 1])));
    say_levels(latency, &levels, result);
}
