#include "support/findings.h"

#include "worker/findings/timeline.h"

#include <stdlib.h>

#define BLOCK_US 200

static json_t *run;

/* An ideal GPU, with gaps in its SM ids, whose blocks are listed from the last to the first. */
static void report(int64_t grid, int sm_count, int blocks_per_sm)
{
    struct timeline timeline = {grid, sm_count, blocks_per_sm};
    struct result result = findings_start("residency");

    timeline.count = timeline_blocks_to_launch(&timeline);
    timeline.blocks = calloc(timeline.count, sizeof *timeline.blocks);
    for (int i = 0; timeline.blocks && i < (int)timeline.count; i++) {
        int start_us = i / (sm_count * blocks_per_sm) * BLOCK_US - 50;

        timeline.blocks[timeline.count - 1 - i] =
            (struct timeline_block){i % sm_count * 2, start_us, start_us + BLOCK_US};
    }
    timeline_report(&timeline, &result);
    free(timeline.blocks);
    json_decref(run);
    run = result_finish(&result, json_object());
}

static int cell(const char *column, size_t index)
{
    const json_t *spans = document_at(run, "series.0.spans");

    return (int)json_number_value(json_array_get(json_object_get(spans, column), index));
}

static size_t span_count(void)
{
    return json_array_size(document_at(run, "series.0.spans.row"));
}

TEST(each_block_has_a_place_of_its_own_and_the_colour_of_its_wave)
{
    bool taken[12][3] = {0};

    report(25, 4, 3);
    assert_int_equal(span_count(), 25);
    for (size_t i = 0; i < span_count(); i++) {
        int row = cell("row", i), wave = cell("group", i);

        assert_true(row < 12 && wave < 3 && !taken[row][wave]);
        taken[row][wave] = true;
        assert_int_equal(cell("from", i), wave * BLOCK_US);
        assert_int_equal(cell("to", i), (wave + 1) * BLOCK_US);
    }
    document_says(run, "verdict", "25 blocks ran in 3 waves of up to 12, with 1 in the last.");
    document_says(run, "verdict", "3 rows for each SM");
}

TEST(a_small_grid_leaves_sms_unused)
{
    report(100, 132, 8);
    assert_int_equal(span_count(), 100);
    document_says(run, "verdict", "one wave, on 100 of 132 SMs; a full wave holds 1,056.");
}

TEST(a_missing_or_large_grid_gives_way_to_two_and_a_half_waves)
{
    report(-1, 132, 8);
    document_says(run, "verdict", "A sample grid of 2,640 blocks ran in 3 waves");
    report(INT64_MAX, 132, 8);
    document_says(run, "verdict", "too large to draw, so 2,640 blocks ran instead");
}

TEST(a_crowded_timeline_shows_some_sms_whole_and_says_so)
{
    report(16L * 132 * 32, 132, 32);
    assert_int_equal(span_count(), 2 * 16 * 32);
    document_says(run, "verdict", "shows 2 of the 132 SMs");
    report(16L * 132, 132, 1);
    assert_int_equal(span_count(), 93 * 16);
    document_says(run, "verdict", "shows 93 of the 132 SMs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_has_a_place_of_its_own_and_the_colour_of_its_wave),
        cmocka_unit_test(a_small_grid_leaves_sms_unused),
        cmocka_unit_test(a_missing_or_large_grid_gives_way_to_two_and_a_half_waves),
        cmocka_unit_test(a_crowded_timeline_shows_some_sms_whole_and_says_so),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    json_decref(run);
    return failures;
}
