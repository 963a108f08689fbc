#include "report/triage.h"

#include "base/task.h"

#include <stdlib.h>

/* A library's kernels share a few thousand sets of figures, so each set is judged once. */
#define MEMO_SLOTS (1 << 16)

static int spill_sign(const struct kernel *kernel)
{
    return (int)min_of(verdict_spills(kernel), 1);
}

static bool has_same_figures(const struct kernel *a, const struct kernel *b)
{
    return a->capability == b->capability && a->suffix == b->suffix && a->gpu == b->gpu &&
           a->threads_from == b->threads_from && spill_sign(a) == spill_sign(b) &&
           memcmp(&a->launch, &b->launch, sizeof a->launch) == 0;
}

static size_t slot_of(const struct kernel *kernel)
{
    const struct launch *launch = &kernel->launch;
    const int64_t figures[] = {kernel->capability,      launch->registers,      launch->threads,
                               launch->static_shared,   launch->dynamic_shared, launch->barriers,
                               launch->parameter_bytes, spill_sign(kernel)};

    return text_hash((const char *)figures, sizeof figures) % MEMO_SLOTS;
}

static struct triaged judge(const struct kernel *kernel)
{
    struct verdict verdict;

    verdict_of(kernel, &verdict);
    struct triaged judged = {.group = GROUP_REST,
                             .status = verdict.status,
                             .band = TRIAGE_BANDS - 1,
                             .needs_opt_in = verdict.result.needs_opt_in};

    if (verdict.has_result)
        judged.band = (uint8_t)min_of(
            4 * verdict.result.warps_per_sm / arch_max_warps(&verdict.scenario.gpu.arch), 3);
    if (verdict.status == STATUS_FAILS) {
        judged.group = GROUP_FAILS;
    } else if (verdict.status == STATUS_SPILLS) {
        judged.group = GROUP_SPILLS;
    } else if (verdict.is_near_cliff) {
        judged.group = GROUP_CLIFF;
        judged.weight = (float)verdict.next_blocks / (float)verdict.result.blocks_per_sm;
    }
    return judged;
}

static int compare_weights(const void *left, const void *right)
{
    const struct triaged *a = left, *b = right;

    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

static void judge_all(const struct paste *paste, const struct triaged **memo, struct triaged *all)
{
    for (size_t i = 0; i < paste->kernel_count; i++) {
        struct kernel *kernel = &paste->kernels[i];
        const struct triaged **slot = &memo[slot_of(kernel)];

        all[i] = *slot && has_same_figures((*slot)->kernel, kernel) ? **slot : judge(kernel);
        all[i].kernel = kernel;
        if (all[i].group == GROUP_SPILLS)
            all[i].weight = (float)verdict_spills(kernel);
        *slot = &all[i];
    }
}

static void sort_into_groups(const struct triaged *all, size_t count, struct triage *triage)
{
    size_t placed = 0;

    for (int group = 0; group < GROUP_COUNT; group++) {
        size_t start = placed;

        for (size_t i = 0; i < count; i++)
            if (all[i].group == group) {
                triage->kernels[placed++] = all[i];
                triage->statuses[all[i].status]++;
            }
        triage->starts[group + 1] = placed;
        if (group != GROUP_REST)
            qsort(triage->kernels + start, placed - start, sizeof *all, compare_weights);
    }
}

bool triage_of(const struct paste *paste, struct triage *triage)
{
    const struct triaged **memo = task_allocated(calloc(MEMO_SLOTS, sizeof(void *)));
    struct triaged *all = task_allocated(calloc(paste->kernel_count + 1, sizeof *all));

    *triage = (struct triage){task_allocated(calloc(paste->kernel_count + 1, sizeof *all))};
    bool has_room = memo && all && triage->kernels;

    if (has_room) {
        judge_all(paste, memo, all);
        sort_into_groups(all, paste->kernel_count, triage);
    }
    free((void *)memo);
    free(all);
    return has_room;
}
