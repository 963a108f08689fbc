#include "worker/findings/memory_levels.h"

/* In multiples of the L2 size: L1 ends below the first, and DRAM goes on past the second. */
static const double L1_ENDS_BELOW = 0.25;
static const double DRAM_REACHES_PAST = 2;

/* LEVEL_COUNT for a plateau that is no level, such as a step that address translation causes. */
static enum memory_level level_of(const struct memory_levels *so_far, bool is_first, double from,
                                  double to)
{
    if (to > DRAM_REACHES_PAST)
        return so_far->found[LEVEL_DRAM] ? LEVEL_COUNT : LEVEL_DRAM;
    if (is_first && to <= L1_ENDS_BELOW)
        return LEVEL_L1;
    if (from >= 1)
        return LEVEL_COUNT;
    return so_far->found[LEVEL_L2] ? LEVEL_L2_FAR : LEVEL_L2;
}

struct memory_levels memory_levels_find(const struct curve *curve, double reported_l2_bytes)
{
    struct memory_levels levels = {0};
    struct plateau plateaus[CURVE_MAX_PLATEAUS];
    int count = plateaus_find(curve, plateaus);

    for (int i = 0; i < count; i++) {
        double from = curve->bytes[plateaus[i].first] / reported_l2_bytes;
        double to = curve->bytes[plateaus[i].last] / reported_l2_bytes;
        /* One plateau from inside L2 to far beyond it tells no levels apart. */
        bool straddles = from <= L1_ENDS_BELOW && to > DRAM_REACHES_PAST;
        enum memory_level level = straddles ? LEVEL_COUNT : level_of(&levels, i == 0, from, to);

        if (level != LEVEL_COUNT) {
            levels.found[level] = true;
            levels.plateau[level] = plateaus[i];
        }
    }
    return levels;
}
