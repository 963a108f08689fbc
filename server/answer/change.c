#include "answer/change.h"

#include "answer/verdict.h"
#include "read/rules.h"

#include <stdlib.h>

/* Two runs of one program differ by a few percent, so a time must change by more to be listed. */
#define NOTABLE_TIME_RATIO 1.1

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    "fails", "lost", "spills", "not_checked", "gained", "changed", "added", "removed", "unchanged"};

/* At the kernel's own block size, or else at its best. */
struct standing {
    int64_t threads;
    int warps;
};

/* In one unit, or KERNEL_UNKNOWN. */
struct spills {
    int64_t before, after;
};

static struct standing standing_of(const struct verdict *verdict)
{
    if (verdict->has_result)
        return (struct standing){verdict->scenario.launch.threads, verdict->result.warps_per_sm};
    return (struct standing){verdict->best_threads, verdict->best_warps};
}

static double occupancy_at(const struct verdict *verdict, struct standing standing)
{
    return (double)standing.warps / arch_max_warps(&verdict->scenario.gpu.arch);
}

/* Returns whether the kernel could launch, and no longer can. */
static bool measure_gain(const struct verdict *old, const struct verdict *new,
                         struct change *change)
{
    struct standing before = standing_of(old), after = standing_of(new);
    bool does_either_fail = old->status == STATUS_FAILS || new->status == STATUS_FAILS;

    /* A block size that only one side knows holds for both. */
    if (old->has_result != new->has_result && !does_either_fail) {
        struct scenario other = old->has_result ? new->scenario : old->scenario;
        int64_t threads = old->has_result ? before.threads : after.threads;

        launch_set_threads(&other.launch, threads);
        *(old->has_result ? &after : &before) =
            (struct standing){threads, occupancy_of(&other.gpu, &other.launch).warps_per_sm};
    }
    int blocks = after.warps - before.warps;

    change->gain = occupancy_at(new, after) - occupancy_at(old, before);
    if (before.threads == after.threads && after.threads > 0 &&
        old->scenario.gpu.capability == new->scenario.gpu.capability)
        change->blocks = abs(blocks) / (int)div_ceil(after.threads, WARP_SIZE);
    return before.warps > 0 && after.warps == 0;
}

static bool has_spill_bytes(const struct kernel *kernel)
{
    return kernel->spill_stores != KERNEL_UNKNOWN || kernel->spill_loads != KERNEL_UNKNOWN;
}

/* A log counts bytes and a binary instructions. Across the two, only "at all" compares. */
static struct spills spills_of(const struct kernel *before, const struct kernel *after)
{
    struct spills spills = {verdict_spills(before), verdict_spills(after)};

    if (has_spill_bytes(before) == has_spill_bytes(after))
        return spills;
    return (struct spills){min_of(spills.before, 1), min_of(spills.after, 1)};
}

static bool differ(int64_t a, int64_t b)
{
    return a != b && a != KERNEL_UNKNOWN && b != KERNEL_UNKNOWN;
}

/* Only a binary tells a kernel without a bound from one whose bound is unknown. */
static bool has_other_bound(const struct kernel *before, const struct kernel *after)
{
    return before->source == after->source
               ? before->launch.max_threads != after->launch.max_threads
               : differ(before->launch.max_threads, after->launch.max_threads);
}

static bool has_other_figures(const struct kernel *before, const struct kernel *after)
{
    const struct launch *a = &before->launch, *b = &after->launch;

    return differ(a->threads, b->threads) || differ(a->registers, b->registers) ||
           differ(a->static_shared, b->static_shared) ||
           differ(a->dynamic_shared, b->dynamic_shared) || differ(a->barriers, b->barriers) ||
           differ(a->cluster, b->cluster) || differ(a->grid, b->grid) ||
           differ(before->stack_bytes, after->stack_bytes);
}

/* Spills go to the stack, so a stack that did not grow holds no more of them. No recording shows
 * them, but its times already hold what they cost. */
static bool may_spill_more(const struct kernel *before, const struct kernel *after,
                           struct spills spills)
{
    if (change_time_ratio(before, after) > 0 || spills.after == 0 ||
        (spills.before != KERNEL_UNKNOWN && spills.after != KERNEL_UNKNOWN))
        return false;
    return after->stack_bytes > before->stack_bytes ||
           (after->stack_bytes == KERNEL_UNKNOWN &&
            after->launch.registers != before->launch.registers);
}

static void conclude(struct change *change, enum change_kind kind, enum outcome outcome,
                     const char *key)
{
    change->kind = kind;
    change->outcome = outcome;
    change->key = key;
}

double change_time_ratio(const struct kernel *before, const struct kernel *after)
{
    return before && after && before->timing.median_ns > 0 && after->timing.median_ns > 0
               ? (double)after->timing.median_ns / (double)before->timing.median_ns
               : 0;
}

/* Of a change that leaves the occupancy as it was. NULL if there is none. */
static const char *harmless_key(const struct change *change, struct spills spills, bool has_moved)
{
    double time_ratio = change_time_ratio(change->before, change->after);

    if (time_ratio > NOTABLE_TIME_RATIO)
        return "diff.slower";
    if (time_ratio > 0 && time_ratio < 1 / NOTABLE_TIME_RATIO)
        return "diff.faster";
    if (differ(spills.before, spills.after) && spills.after < spills.before)
        return "diff.spills_less";
    if (has_other_bound(change->before, change->after))
        return "diff.other_bound";
    if (has_moved)
        return "diff.other_gpu";
    return has_other_figures(change->before, change->after) ? "diff.changed" : NULL;
}

static void judge_pair(struct change *change, unsigned exempt)
{
    const struct kernel *before = change->before, *after = change->after;
    struct spills spills = exempt & ASPECT_SPILLS ? (struct spills){0} : spills_of(before, after);
    struct verdict old, new;

    verdict_of(before, &old);
    verdict_of(after, &new);
    bool has_gpus = old.has_gpu && new.has_gpu;
    bool has_stopped = has_gpus ? measure_gain(&old, &new, change) : new.status == STATUS_FAILS;
    const char *key = harmless_key(
        change, spills, has_gpus && old.scenario.gpu.capability != new.scenario.gpu.capability);

    if (has_stopped && !(exempt & ASPECT_LAUNCH))
        conclude(change, CHANGE_FAILS, OUTCOME_WORSE, "diff.fails");
    else if (change->gain < 0 && !has_stopped && !(exempt & ASPECT_OCCUPANCY))
        conclude(change, CHANGE_LOST, OUTCOME_WORSE,
                 change->blocks ? "diff.lost_blocks" : "diff.lost");
    else if (differ(spills.before, spills.after) && spills.after > spills.before)
        conclude(change, CHANGE_SPILLS, OUTCOME_WORSE,
                 spills.before ? "diff.spills_more" : "diff.spills_now");
    else if (change->gain == 0 && !key)
        conclude(change, CHANGE_NONE, OUTCOME_FINE, NULL);
    else if (!has_gpus && (~exempt & (ASPECT_LAUNCH | ASPECT_OCCUPANCY)))
        conclude(change, CHANGE_NOT_CHECKED, OUTCOME_UNKNOWN, "diff.gpu_unknown");
    else if (may_spill_more(before, after, spills))
        conclude(change, CHANGE_NOT_CHECKED, OUTCOME_UNKNOWN, "diff.spills_unknown");
    else if (change->gain > 0)
        conclude(change, CHANGE_GAINED, OUTCOME_FINE,
                 change->blocks ? "diff.gained_blocks" : "diff.gained");
    else
        conclude(change, CHANGE_OTHER, OUTCOME_FINE, key ? key : "diff.lost");
}

static void judge_added(struct change *change, unsigned exempt)
{
    int64_t spills = exempt & ASPECT_SPILLS ? 0 : verdict_spills(change->after);
    bool must_launch = !(exempt & ASPECT_LAUNCH);
    struct verdict verdict;

    verdict_of(change->after, &verdict);
    if (must_launch && verdict.status == STATUS_FAILS)
        conclude(change, CHANGE_ADDED, OUTCOME_WORSE, "diff.added_fails");
    else if (spills > 0)
        conclude(change, CHANGE_ADDED, OUTCOME_WORSE, "diff.added_spills");
    else if (spills == KERNEL_UNKNOWN || (must_launch && !verdict.has_gpu))
        conclude(change, CHANGE_ADDED, OUTCOME_UNKNOWN, "diff.added_not_checked");
    else
        conclude(change, CHANGE_ADDED, OUTCOME_FINE, "diff.added");
}

struct change change_of(const struct kernel *before, const struct kernel *after, unsigned exempt)
{
    struct change change = {before, after, CHANGE_REMOVED, OUTCOME_FINE, "diff.removed"};

    if (after)
        (before ? judge_pair : judge_added)(&change, exempt);
    return change;
}

int change_worst_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    if (a->outcome != b->outcome)
        return (int)a->outcome - (int)b->outcome;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->gain != b->gain)
        return a->gain < b->gain ? -1 : 1;
    /* Changes of one kind have their kernels in one list. */
    return (a->after ? a->after < b->after : a->before < b->before) ? -1 : 1;
}
