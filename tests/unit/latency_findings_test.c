#include "support/findings.h"

#include "worker/findings/latency.h"

#include <math.h>

static struct latency recorded_h100(void)
{
    json_t *run = json_load_file("tests/fixtures/h100/latency.json", 0, NULL);
    const json_t *bytes = document_at(run, "series.0.x.values");
    struct latency latency = {50 * MIB, true, .count = (int)json_array_size(bytes)};

    assert_true(latency.count >= 64);
    for (int i = 0; i < latency.count; i++) {
        latency.bytes[i] = document_item(run, "series.0.x.values", i);
        latency.cycles[i] = document_item(run, "series.0.lines.0.values", i);
        latency.ns[i] = latency.cycles[i] / 2;
    }
    json_decref(run);
    return latency;
}

static const json_t *report(void **state, const struct latency *latency)
{
    struct result result = findings_start("latency");

    latency_report(latency, &result);
    return *state = result_finish(&result, json_object());
}

static void assert_near(const json_t *run, const char *figure, double wanted, double tolerance)
{
    double value = document_number(document_at(run, "figures"), figure);

    if (fabs(value / wanted - 1) > tolerance)
        fail_msg("%s is %g, not %g", figure, value, wanted);
}

static void assert_h100_levels(const json_t *run)
{
    assert_true(json_is_true(document_at(run, "conclusive")));
    assert_near(run, "l1_cycles", 32, 0.03);
    assert_near(run, "l2_cycles", 276, 0.03);
    assert_near(run, "dram_cycles", 680, 0.03);
    assert_near(run, "dram_ns", 340, 0.03);
    assert_near(run, "l1_bytes", 256 * KIB, 0.1);
    assert_near(run, "l2_near_bytes", 25 * MIB, 0.1);
    assert_near(run, "l2_bytes", 50 * MIB, 0.1);
}

static void the_recorded_curve_shows_four_levels(void **state)
{
    struct latency latency = recorded_h100();
    const json_t *run = report(state, &latency);

    assert_h100_levels(run);
    assert_string_equal(document_text(run, "series.0.bands.3.label"), "DRAM");
    assert_non_null(json_object_get(document_at(run, "sentences"), document_text(run, "verdict")));
}

static void jitter_and_lone_spikes_move_no_level(void **state)
{
    struct latency latency = recorded_h100();

    for (int i = 0; i < latency.count; i++)
        latency.cycles[i] *= 1 + 0.02 * sin(i * i);
    latency.cycles[10] *= 3;
    latency.cycles[42] *= 3;
    assert_h100_levels(report(state, &latency));
}

static void a_noisy_curve_is_inconclusive(void **state)
{
    struct latency latency = recorded_h100();

    for (int i = 0; i < latency.count; i++)
        latency.cycles[i] *= 1 + 0.3 * sin(i * i);
    findings_expect(report(state, &latency), false, "jump about");
}

static void a_flat_curve_names_no_level(void **state)
{
    struct latency latency = recorded_h100();

    for (int i = 0; i < latency.count; i++)
        latency.cycles[i] = 400;
    findings_expect(report(state, &latency), false, "does not show");
    assert_int_equal(json_array_size(document_at(*state, "series.0.bands")), 0);
}

static void a_curve_that_ends_inside_l2_gives_no_dram_and_no_l2_size(void **state)
{
    struct latency latency = recorded_h100();

    while (latency.bytes[latency.count - 1] > 48 * MIB)
        latency.count--;
    findings_expect(report(state, &latency), false, "too small");
    assert_null(document_at(*state, "figures.dram_cycles"));
    assert_null(document_at(*state, "figures.l2_bytes"));
}

static void a_gpu_without_l1_for_globals_starts_at_l2(void **state)
{
    struct latency latency = recorded_h100();

    latency.reported_l2_bytes = 2 * MIB;
    latency.l1_caches_globals = false;
    /* The last step is the reach of address translation, which is no cache level. */
    for (int i = 0; i < latency.count; i++)
        latency.cycles[i] = latency.bytes[i] <= 2 * MIB     ? 200
                            : latency.bytes[i] <= 128 * MIB ? 400
                                                            : 600;
    report(state, &latency);
    assert_true(json_is_true(document_at(*state, "conclusive")));
    assert_null(document_at(*state, "figures.l1_cycles"));
    assert_near(*state, "l2_cycles", 200, 0);
    assert_near(*state, "l2_bytes", 2 * MIB, 0.05);
    assert_near(*state, "dram_cycles", 400, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_recorded_curve_shows_four_levels, findings_free),
        cmocka_unit_test_teardown(jitter_and_lone_spikes_move_no_level, findings_free),
        cmocka_unit_test_teardown(a_noisy_curve_is_inconclusive, findings_free),
        cmocka_unit_test_teardown(a_flat_curve_names_no_level, findings_free),
        cmocka_unit_test_teardown(a_curve_that_ends_inside_l2_gives_no_dram_and_no_l2_size,
                                  findings_free),
        cmocka_unit_test_teardown(a_gpu_without_l1_for_globals_starts_at_l2, findings_free),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
