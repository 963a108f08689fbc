#include "model/fit.h"

/* A launch being adjusted until one resource allows some number of blocks. */
struct goal {
    const struct gpu *gpu;
    struct launch *launch;
    enum resource resource;
    int blocks;
};

static bool is_met(const struct goal *goal)
{
    return occupancy_of(goal->gpu, goal->launch).limits[goal->resource] >= goal->blocks;
}

/* Leaves a field of the launch at the last value, going from `met` towards `unmet`, that meets the
 * goal. Neither end is tried. */
static void bisect(const struct goal *goal, int64_t *field, int64_t met, int64_t unmet)
{
    while (met - unmet > 1 || unmet - met > 1) {
        *field = met + (unmet - met) / 2;
        *(is_met(goal) ? &met : &unmet) = *field;
    }
    *field = met;
}

/* Lowers one field as little as meets the goal; if even `least` does not, leaves it as it was. */
static bool lower(const struct goal *goal, int64_t *field, int64_t least)
{
    int64_t before = *field;

    if (is_met(goal))
        return true;
    *field = least;
    if (is_met(goal)) {
        bisect(goal, field, least, before);
        return true;
    }
    *field = before;
    return false;
}

/* One field alone if that is enough, the easiest to change first; else all three. */
static bool lower_shared_fields(const struct goal *goal)
{
    int64_t *const fields[] = {&goal->launch->dynamic_shared, &goal->launch->static_shared,
                               &goal->launch->shared_per_thread};
    int64_t before[COUNT_OF(fields)];

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (lower(goal, fields[i], 0))
            return true;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        before[i] = *fields[i];
        *fields[i] = 0;
    }
    if (!is_met(goal))
        return false;
    for (size_t i = COUNT_OF(fields); i-- > 0;)
        bisect(goal, fields[i], 0, before[i] + 1);
    return true;
}

/* Before 7.0 a block too large for the preferred capacity gets the largest, so fewer bytes can mean
 * fewer blocks. The answer for the largest capacity is the least change, if it holds. */
static bool lower_shared(const struct goal *goal)
{
    struct launch before = *goal->launch;

    if (before.cache_preference != PREFER_NONE && !goal->gpu->arch.has_carveout) {
        goal->launch->cache_preference = PREFER_NONE;
        lower_shared_fields(goal);
        goal->launch->cache_preference = before.cache_preference;
        if (is_met(goal))
            return true;
        *goal->launch = before;
    }
    return lower_shared_fields(goal);
}

bool fit_blocks(const struct gpu *gpu, struct launch *launch, int blocks)
{
    return lower(&(struct goal){gpu, launch, RESOURCE_REGISTERS, blocks}, &launch->registers, 1) &&
           lower(&(struct goal){gpu, launch, RESOURCE_BARRIERS, blocks}, &launch->barriers, 1) &&
           lower_shared(&(struct goal){gpu, launch, RESOURCE_SHARED, blocks}) &&
           occupancy_of(gpu, launch).blocks_per_sm >= blocks;
}

void fit_capacity(const struct gpu *gpu, struct launch *launch, int blocks)
{
    const struct goal goal = {gpu, launch, RESOURCE_SHARED, blocks};

    if (is_met(&goal) ||
        occupancy_of(gpu, launch).allocation.shared_capacity == gpu->arch.shared_per_sm_max)
        return;
    if (gpu->arch.has_carveout) {
        bisect(&goal, &launch->carveout, 100, 0);
        return;
    }
    int options[MAX_SHARED_OPTIONS + 1];

    /* An equal split exists only where there is a capacity between the least and the most. */
    launch->cache_preference = PREFER_EQUAL;
    if (arch_shared_options(&gpu->arch, options) < 3 || !is_met(&goal))
        launch->cache_preference = PREFER_SHARED;
}

/* Bytes are added while the capacity stays, then again within the next, and so on: within one
 * capacity more bytes never gain a block, but the step to the next one can. */
static void raise_dynamic_shared(const struct goal *goal)
{
    int64_t *bytes = &goal->launch->dynamic_shared;

    do {
        struct allocation block = occupancy_of(goal->gpu, goal->launch).allocation;
        int64_t spare = block.shared_capacity - block.shared_requested - block.shared_overhead;

        bisect(goal, bytes, *bytes, *bytes + max_of(spare, 0) + 1);
        ++*bytes;
    } while (is_met(goal));
    --*bytes;
}

struct headroom fit_headroom(const struct gpu *gpu, const struct launch *launch, int blocks)
{
    struct launch grown = *launch;

    bisect(&(struct goal){gpu, &grown, RESOURCE_REGISTERS, blocks}, &grown.registers,
           launch->registers, gpu->arch.max_registers_per_thread + 1);
    raise_dynamic_shared(&(struct goal){gpu, &grown, RESOURCE_SHARED, blocks});
    return (struct headroom){grown.registers - launch->registers,
                             grown.dynamic_shared - launch->dynamic_shared};
}
