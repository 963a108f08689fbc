/* Nsight Compute rounds sizes to 10 bytes, and 32,770 fits one block fewer than 32,768. */
#include "read/tools/ncu_record.h"

#define CANDIDATES 5

/* The value with the most factors of two from low to high, as real sizes tend to have. */
static int64_t roundest_in(int64_t low, int64_t high)
{
    while (high > 0 && (high & (high - 1)) >= low)
        high &= high - 1;
    return high;
}

/* Sizes that print the same, the likeliest first. */
static void list_candidates(const struct figure *figure, int64_t sizes[CANDIDATES])
{
    int64_t low = figure->value - figure->margin, high = figure->value + figure->margin;
    int64_t roundest = roundest_in(low, high);

    sizes[0] = roundest;
    sizes[1] = roundest_in(min_of(roundest + 1, high), high);
    sizes[2] = roundest_in(low, max_of(roundest - 1, low));
    sizes[3] = high;
    sizes[4] = low;
}

static int64_t likeliest(const struct figure *figure)
{
    if (!figure->is_valid)
        return KERNEL_UNKNOWN;
    return roundest_in(figure->value - figure->margin, figure->value + figure->margin);
}

/* Whether the sizes give the profile's own limit: at its capacity, or at any if it names none. */
static bool explains_limit(const struct arch *arch, const struct profile *profile, int64_t bytes)
{
    int64_t cost = round_up(bytes + arch->reserved_shared_per_block, arch->shared_allocation_unit);
    int options[MAX_SHARED_OPTIONS + 1];

    for (int i = arch_shared_options(arch, options) - 1; cost > 0 && i >= 0; i--)
        if ((profile->shared_capacity == KERNEL_UNKNOWN ||
             profile->shared_capacity == options[i]) &&
            options[i] / cost == profile->limits[RESOURCE_SHARED])
            return true;
    return false;
}

static void agree_with_limit(const struct arch *arch, const struct figure figures[METRIC_COUNT],
                             struct kernel *kernel)
{
    int64_t statics[CANDIDATES], dynamics[CANDIDATES];

    list_candidates(&figures[METRIC_STATIC_SHARED], statics);
    list_candidates(&figures[METRIC_DYNAMIC_SHARED], dynamics);
    for (int s = 0; s < CANDIDATES; s++)
        for (int d = 0; d < CANDIDATES; d++)
            if (explains_limit(arch, &kernel->profile, statics[s] + dynamics[d])) {
                kernel->launch.static_shared = statics[s];
                kernel->launch.dynamic_shared = dynamics[d];
                return;
            }
}

void ncu_settle_shared(const struct figure figures[METRIC_COUNT], struct kernel *kernel)
{
    const struct figure *fixed = &figures[METRIC_STATIC_SHARED];
    const struct figure *dynamic = &figures[METRIC_DYNAMIC_SHARED];
    const struct arch *arch = arch_find(kernel->capability);

    kernel->profile.shared_capacity = likeliest(&figures[METRIC_SHARED_CAPACITY]);
    kernel->launch.static_shared = likeliest(fixed);
    kernel->launch.dynamic_shared = likeliest(dynamic);
    kernel->is_static_approximate = fixed->is_valid && fixed->margin > 0;
    kernel->is_dynamic_approximate = dynamic->is_valid && dynamic->margin > 0;
    /* The profile's figure is the whole of it, so the user's default must not add to it. */
    if (dynamic->is_valid)
        kernel->launch.shared_per_thread = 0;
    if (arch && fixed->is_valid && dynamic->is_valid)
        agree_with_limit(arch, figures, kernel);
}
