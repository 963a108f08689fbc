#include "worker/findings/plateaus.h"

#include <math.h>
#include <stdbool.h>

/* A stretch is flat while its highest value is within this factor of its lowest, */
static const double FLAT_FACTOR = 1.08;
/* and counts if the working set grows by this factor along it, over this many points. */
static const double MIN_GROWTH = 1.3;
static const int MIN_POINTS = 3;
/* Stretches closer in value than this factor are one level that drifts. */
static const double DISTINCT_FACTOR = 1.18;

/* A median of three removes lone spikes and leaves steps and slopes as they are. */
static void remove_spikes(const struct curve *curve, double *values)
{
    for (int i = 0; i < curve->count; i++) {
        bool inside = i > 0 && i + 1 < curve->count;

        values[i] = inside ? statistics_median(&curve->values[i - 1], 3) : curve->values[i];
    }
}

static int end_of_flat_stretch(const struct curve *curve, int first)
{
    double low = curve->values[first], high = low;
    int last = first;

    for (; last + 1 < curve->count; last++) {
        low = fmin(low, curve->values[last + 1]);
        high = fmax(high, curve->values[last + 1]);
        if (high > low * FLAT_FACTOR)
            break;
    }
    return last;
}

static struct plateau plateau_over(const struct curve *curve, int first, int last)
{
    return (struct plateau){
        .first = first,
        .last = last,
        .value = statistics_median(&curve->values[first], last - first + 1),
        .spread = statistics_spread(&curve->values[first], last - first + 1),
    };
}

static bool same_level(const struct plateau *a, const struct plateau *b)
{
    return fmax(a->value, b->value) < fmin(a->value, b->value) * DISTINCT_FACTOR;
}

static double edge_between(const struct curve *curve, const struct plateau *from,
                           const struct plateau *to)
{
    double edge = from->value + PLATEAU_EDGE_SHARE * (to->value - from->value);

    for (int i = from->last; i < to->first; i++) {
        double share = (edge - curve->values[i]) / (curve->values[i + 1] - curve->values[i]);

        if (share >= 0 && share <= 1)
            return curve->bytes[i] + share * (curve->bytes[i + 1] - curve->bytes[i]);
    }
    return curve->bytes[from->last];
}

int plateaus_find(const struct curve *curve, struct plateau plateaus[CURVE_MAX_PLATEAUS])
{
    double values[CURVE_MAX_POINTS];
    const struct curve smooth = {curve->count, curve->bytes, values};
    int count = 0;

    remove_spikes(curve, values);
    for (int first = 0; first < curve->count && count < CURVE_MAX_PLATEAUS; first++) {
        int last = end_of_flat_stretch(&smooth, first);

        if (last - first + 1 < MIN_POINTS || curve->bytes[last] < curve->bytes[first] * MIN_GROWTH)
            continue;

        struct plateau found = plateau_over(curve, first, last);

        if (count > 0 && same_level(&plateaus[count - 1], &found))
            plateaus[count - 1] = plateau_over(curve, plateaus[count - 1].first, last);
        else
            plateaus[count++] = found;
        first = last;
    }
    for (int i = 0; i + 1 < count; i++)
        plateaus[i].edge_bytes = edge_between(&smooth, &plateaus[i], &plateaus[i + 1]);
    return count;
}
