#include "tune/recommend.h"

#include "answer/verdict.h"
#include "tune/apply.h"

#include <math.h>

#define LEAST_NOISE 0.01 /* a few repeats can agree by chance */

static double number_of(const struct tune_row *row, const char *name)
{
    return json_number_value(json_object_get(row->kernel.variant, name));
}

static bool has_failed(const struct tune_row *row)
{
    return json_object_get(row->kernel.variant, "failure") != NULL;
}

/* 0 if it cannot launch. */
static int warps_of(const struct tune_row *row)
{
    struct verdict verdict;

    verdict_of(&row->kernel, &verdict);
    return verdict.has_gpu && verdict.has_result ? verdict.result.warps_per_sm : 0;
}

static bool is_faster(const struct tune_row *row, const struct tune_row *best,
                      const struct tune_row *shipped)
{
    const double ratio = number_of(row, "time_ratio"),
                 noise = fmax(number_of(row, "spread") + number_of(shipped, "spread"), LEAST_NOISE);

    return ratio > 0 && ratio < 1 - noise &&
           (best == shipped || ratio < number_of(best, "time_ratio"));
}

/* Fewer spills come first, and then more warps. Of equals the earlier stays, which changes less. */
static bool looks_better(const struct tune_row *row, const struct tune_row *best,
                         const struct tune_row *shipped)
{
    const int64_t spills = verdict_spills(&row->kernel), to_beat = verdict_spills(&best->kernel);

    if (warps_of(row) == 0 || spills == KERNEL_UNKNOWN || spills > verdict_spills(&shipped->kernel))
        return false;
    return warps_of(best) == 0 || spills < to_beat ||
           (spills == to_beat && warps_of(row) > warps_of(best));
}

static const char *reason_for(const struct tune_row *best, const struct tune_row *shipped,
                              bool is_timed)
{
    if (is_timed)
        return best == shipped ? "tune.keep_timed" : "tune.faster";
    if (best == shipped)
        return warps_of(best) == 0 ? "tune.none_launches" : "tune.keep_untimed";
    return verdict_spills(&best->kernel) < verdict_spills(&shipped->kernel) ? "tune.fewer_spills"
                                                                            : "tune.more_warps";
}

static void choose(struct tune_plan *plan, size_t first)
{
    struct tune_row *shipped = &plan->rows[first], *best = shipped;
    bool was_measured = false;

    for (struct tune_row *row = shipped + 1; row < plan->rows + plan->row_count; row++) {
        if (row->shipped != first)
            continue;
        was_measured |= number_of(row, "time_ratio") > 0;
        if (!has_failed(row) && (plan->is_timed ? is_faster : looks_better)(row, best, shipped))
            best = row;
    }
    if (has_failed(best))
        return;
    best->kernel.is_recommended = true;
    json_object_set_new(
        best->kernel.variant, "message",
        language_say_json(plan->language,
                          SENTENCE(plan->is_timed && !was_measured
                                       ? "tune.keep_unmeasured"
                                       : reason_for(best, shipped, plan->is_timed),
                                   NUMBER("gain", 1 - number_of(best, "time_ratio")))));
}

void tune_recommend(struct tune_plan *plan)
{
    for (size_t i = 0; i < plan->row_count; i++)
        if (plan->rows[i].shipped == i)
            choose(plan, i);
    tune_add_what_to_apply(plan);
}
