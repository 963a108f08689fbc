#include "support/findings.h"

#include "worker/findings/divergence.h"

static struct divergence recorded_h100(void)
{
    json_t *run = json_load_file("tests/fixtures/h100/divergence.json", 0, NULL);
    double cycles = document_number(run, "figures.one_path_cycles");
    struct divergence divergence = {0};

    for (int i = 0; i < DIVERGENCE_PATHS; i++) {
        divergence.by_lane.cycles[i] = cycles * document_item(run, "series.0.lines.0.values", i);
        divergence.by_warp.cycles[i] = cycles * document_item(run, "series.0.lines.1.values", i);
        divergence.by_lane.groups[i] = document_item(run, "series.1.lines.0.values", i);
        divergence.by_warp.groups[i] = document_item(run, "series.1.lines.1.values", i);
    }
    json_decref(run);
    return divergence;
}

static void assert_verdict(const struct divergence *divergence, bool conclusive, const char *words)
{
    struct result result = findings_start("divergence");

    divergence_report(divergence, &result);
    json_t *run = result_finish(&result, json_object());

    findings_expect(run, conclusive, words);
    json_decref(run);
}

TEST(the_verdict_follows_the_curves)
{
    struct divergence divergence = recorded_h100();

    assert_verdict(&divergence, true, "1.99 times as long over 2 paths, and 31.7");
    divergence.by_warp.cycles[DIVERGENCE_PATHS - 1] = divergence.by_warp.cycles[0] * 1.25;
    assert_verdict(&divergence, true, "125% of the time");
}

TEST(merged_paths_or_a_split_control_are_inconclusive)
{
    struct divergence merged = recorded_h100(), split = merged;

    merged.by_lane.groups[7] = 4;
    assert_verdict(&merged, false, "did not split as intended");
    split.by_warp.groups[7] = 2;
    assert_verdict(&split, false, "did not split as intended");
}

TEST(noisy_timings_are_inconclusive)
{
    struct divergence spiked = recorded_h100(), scattered = spiked;

    spiked.by_lane.cycles[10] *= 2;
    assert_verdict(&spiked, false, "jump about");
    scattered.by_warp.spreads[3] = 0.3;
    assert_verdict(&scattered, false, "jump about");
}

TEST(curves_that_do_not_part_are_inconclusive)
{
    struct divergence flat = recorded_h100(), steep = flat;

    for (int i = 0; i < DIVERGENCE_PATHS; i++) {
        flat.by_lane.cycles[i] = flat.by_warp.cycles[i];
        steep.by_warp.cycles[i] = steep.by_lane.cycles[i];
    }
    assert_verdict(&flat, false, "about as long as whole ones");
    assert_verdict(&steep, false, "even when no warp was split");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_follows_the_curves),
        cmocka_unit_test(merged_paths_or_a_split_control_are_inconclusive),
        cmocka_unit_test(noisy_timings_are_inconclusive),
        cmocka_unit_test(curves_that_do_not_part_are_inconclusive),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
