#include "worker/findings/timeline.h"

#include <math.h>
#include <stdlib.h>

/* The blocks that one SM ran, in the order of their start. */
struct sm_blocks {
    const struct timeline_block *first, *end;
};

struct survey {
    int used_sms;
    int64_t most_blocks; /* that one SM ran */
    double origin_us;
};

struct drawing {
    struct span spans[TIMELINE_MAX_SPANS];
    size_t count;
    int sms;
};

static int64_t blocks_at_once(const struct timeline *timeline)
{
    if (timeline->cluster)
        return (int64_t)timeline->cluster * timeline->clusters_at_once;
    return (int64_t)timeline->sm_count * timeline->blocks_per_sm;
}

static bool follows_grid(const struct timeline *timeline)
{
    return timeline->grid > 0 && timeline->grid <= TIMELINE_MAX_WAVES * blocks_at_once(timeline);
}

size_t timeline_blocks_to_launch(const struct timeline *timeline)
{
    return (size_t)(follows_grid(timeline) ? timeline->grid
                                           : div_ceil(5 * blocks_at_once(timeline), 2));
}

static int by_sm_and_start(const void *left, const void *right)
{
    const struct timeline_block *a = left, *b = right;

    if (a->sm != b->sm)
        return a->sm - b->sm;
    return (a->start_us > b->start_us) - (a->start_us < b->start_us);
}

/* Moves on to the next SM that ran a block, or from {0} to the first. False after the last. */
static bool next_sm(const struct timeline *timeline, struct sm_blocks *sm)
{
    const struct timeline_block *end = timeline->blocks + timeline->count;

    sm->first = sm->end = sm->end ? sm->end : timeline->blocks;
    while (sm->end < end && sm->end->sm == sm->first->sm)
        sm->end++;
    return sm->first < end;
}

static struct survey survey_sms(const struct timeline *timeline)
{
    struct survey survey = {.most_blocks = 1, .origin_us = INFINITY};

    for (struct sm_blocks sm = {0}; next_sm(timeline, &sm); survey.used_sms++) {
        survey.most_blocks = max_of(survey.most_blocks, sm.end - sm.first);
        survey.origin_us = fmin(survey.origin_us, sm.first->start_us);
    }
    return survey;
}

static int rows_per_sm(const struct timeline *timeline, const struct survey *survey)
{
    return (int)min_of(min_of(timeline->blocks_per_sm, survey->most_blocks), TIMELINE_MAX_ROWS);
}

/* A later cluster may land on SMs that stood idle, so its wave is told by when it started. */
static int wave_by_time(const struct timeline_block *block, double origin_us)
{
    return (int)lround((block->start_us - origin_us) / fmax(block->end_us - block->start_us, 1));
}

/* Each block goes to the row that fell free first, and its turn in that row is its wave. */
static void draw_sm(const struct timeline *timeline, const struct sm_blocks *sm, int rows,
                    double origin_us, struct drawing *drawing)
{
    double free_from[TIMELINE_MAX_ROWS] = {0};
    int turns[TIMELINE_MAX_ROWS] = {0};

    for (const struct timeline_block *block = sm->first;
         block < sm->end && drawing->count < TIMELINE_MAX_SPANS; block++) {
        int row = 0;

        for (int other = 1; other < rows; other++)
            if (free_from[other] < free_from[row])
                row = other;
        free_from[row] = block->end_us - origin_us;
        drawing->spans[drawing->count++] =
            (struct span){drawing->sms * rows + row, block->start_us - origin_us, free_from[row],
                          timeline->cluster ? wave_by_time(block, origin_us) : turns[row]++};
    }
    drawing->sms++;
}

/* Where not all SMs fit, those that are drawn are evenly spaced. */
static void draw(const struct timeline *timeline, const struct survey *survey,
                 struct drawing *drawing)
{
    int rows = rows_per_sm(timeline, survey), index = 0;
    int64_t room = min_of(TIMELINE_MAX_ROWS / rows, TIMELINE_MAX_SPANS / survey->most_blocks);
    int64_t used = max_of(survey->used_sms, 1), shown = min_of(max_of(room, 1), used);

    for (struct sm_blocks sm = {0}; next_sm(timeline, &sm); index++)
        if (index * shown % used < shown)
            draw_sm(timeline, &sm, rows, survey->origin_us, drawing);
}

static int64_t count_waves_by_time(const struct timeline *timeline, double origin_us, int64_t *last)
{
    int latest = -1;

    for (size_t i = 0; i < timeline->count; i++) {
        int wave = wave_by_time(&timeline->blocks[i], origin_us);

        if (wave > latest) {
            latest = wave;
            *last = 0;
        }
        *last += wave == latest;
    }
    return latest + 1;
}

/* Without clusters, a block's wave is told by how many its SM had taken before it. */
static void say_waves(const struct timeline *timeline, const struct survey *survey,
                      struct result *result)
{
    int64_t waves = div_ceil(survey->most_blocks, timeline->blocks_per_sm), last = 0;
    const char *key =
        timeline->grid > 0 ? "finding.timeline.large_grid" : "finding.timeline.example";

    for (struct sm_blocks sm = {0}; next_sm(timeline, &sm);)
        last += max_of(sm.end - sm.first - (waves - 1) * timeline->blocks_per_sm, 0);
    if (timeline->cluster)
        waves = count_waves_by_time(timeline, survey->origin_us, &last);
    if (follows_grid(timeline))
        key = waves == 1 ? "finding.timeline.one_wave" : "finding.timeline.grid";
    result_say(result,
               SENTENCE(key, NUMBER("blocks", timeline->count), NUMBER("waves", waves),
                        NUMBER("wave", blocks_at_once(timeline)), NUMBER("last", last),
                        NUMBER("used", survey->used_sms), NUMBER("sms", timeline->sm_count)));
}

void timeline_report(const struct timeline *timeline, struct result *result)
{
    if (timeline->error)
        result_say(result, SENTENCE("finding.timeline.failed", TEXT("error", timeline->error)));
    if (!timeline->blocks)
        return;
    qsort(timeline->blocks, timeline->count, sizeof *timeline->blocks, by_sm_and_start);

    struct survey survey = survey_sms(timeline);
    struct drawing drawing = {0};

    draw(timeline, &survey, &drawing);
    result_add_spans(result,
                     &(struct plot){"timeline",
                                    {"axis.since_first_block", UNIT_US},
                                    {"axis.block_places", UNIT_COUNT}},
                     drawing.spans, drawing.count);
    say_waves(timeline, &survey, result);
    result_say(result, SENTENCE(drawing.sms < survey.used_sms ? "finding.timeline.some_sms"
                                                              : "finding.timeline.all_sms",
                                NUMBER("shown", drawing.sms), NUMBER("used", survey.used_sms),
                                NUMBER("rows", rows_per_sm(timeline, &survey))));
}
