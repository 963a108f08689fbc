#include "support/findings.h"

#include "worker/findings/spills.h"

#define LOOSEST (SPILLS_CAPS - 1)

static struct spills recorded_h100(void)
{
    json_t *run = json_load_file("tests/fixtures/h100/spills.json", 0, NULL);
    struct spills spills;

    for (int i = 0; i < SPILLS_CAPS; i++)
        spills.caps[i] = (struct spills_cap){
            .limit = (int)document_item(run, "series.0.x.values", i),
            .local_bytes = (int)document_item(run, "series.1.lines.0.values", i),
            .held.us = document_item(run, "series.0.lines.0.values", i),
            .free.us = document_item(run, "series.0.lines.1.values", i),
            .held.warps_per_sm = (int)document_item(run, "series.2.lines.0.values", i),
            .free.warps_per_sm = (int)document_item(run, "series.2.lines.1.values", i),
        };
    spills.caps[LOOSEST].registers = (int)document_number(run, "figures.unspilled_registers");
    json_decref(run);
    return spills;
}

static void assert_verdict(const struct spills *spills, bool conclusive, const char *words)
{
    struct result result = findings_start("spills");

    spills_report(spills, &result);
    json_t *run = result_finish(&result, json_object());

    findings_expect(run, conclusive, words);
    json_decref(run);
}

TEST(on_an_h100_a_small_spill_pays_and_a_large_one_does_not)
{
    struct spills spills = recorded_h100();

    assert_verdict(&spills, true, "uses 80 registers, spills nothing and runs 24 warps");
    assert_verdict(&spills, true, "at 32 registers, it spills 280 bytes per thread and takes 7.");
    assert_verdict(&spills, true, "With the 64 warps per SM that this cap allows, it takes 9.");
    assert_verdict(&spills, true, "The fastest cap was 72");
}

TEST(only_a_clear_gain_makes_a_cap_the_fastest)
{
    struct spills spills = recorded_h100();

    for (int i = 0; i < LOOSEST; i++)
        spills.caps[i].free.us = spills.caps[LOOSEST].free.us * 0.98;
    assert_verdict(&spills, true, "No tighter cap");
    spills.caps[LOOSEST - 1].free.us = spills.caps[LOOSEST].free.us * 0.75;
    assert_verdict(&spills, true, "was 88, which spills nothing and saved 25%");
}

TEST(noisy_timings_are_inconclusive)
{
    struct spills scattered = recorded_h100(), drifting = scattered;

    scattered.caps[2].free.spread = 0.3;
    assert_verdict(&scattered, false, "jump about");
    drifting.caps[LOOSEST].held.us *= 1.5;
    assert_verdict(&drifting, false, "jump about");
}

TEST(a_flat_curve_is_inconclusive)
{
    struct spills spills = recorded_h100();

    for (int i = 0; i < SPILLS_CAPS; i++)
        spills.caps[i].held.us = spills.caps[i].free.us = 300;
    assert_verdict(&spills, false, "made no difference");
}

TEST(a_failed_control_is_inconclusive)
{
    struct spills uneven = recorded_h100(), always = uneven, never = uneven;

    uneven.caps[1].held.warps_per_sm += 4;
    assert_verdict(&uneven, false, "not the same under every cap");
    always.caps[LOOSEST].local_bytes = 8;
    assert_verdict(&always, false, "nothing to compare");
    never.caps[0].local_bytes = 0;
    assert_verdict(&never, false, "nothing to compare");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_an_h100_a_small_spill_pays_and_a_large_one_does_not),
        cmocka_unit_test(only_a_clear_gain_makes_a_cap_the_fastest),
        cmocka_unit_test(noisy_timings_are_inconclusive),
        cmocka_unit_test(a_flat_curve_is_inconclusive),
        cmocka_unit_test(a_failed_control_is_inconclusive),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
