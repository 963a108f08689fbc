#include "support/findings.h"

#include "worker/findings/occupancy_speed.h"

static void read_numbers(const json_t *array, double *numbers)
{
    assert_int_equal(json_array_size(array), SPEED_MAX_POINTS);
    for (int i = 0; i < SPEED_MAX_POINTS; i++)
        numbers[i] = json_number_value(json_array_get(array, i));
}

static struct occupancy_speed recorded_h100(void)
{
    json_t *run = json_load_file("tests/fixtures/h100/occupancy-speed.json", 0, NULL);
    struct occupancy_speed speed = {.max_warps = 64, .count = SPEED_MAX_POINTS};

    read_numbers(document_at(run, "series.0.x.values"), speed.warps);
    for (int work = 0; work < SPEED_WORK_COUNT; work++) {
        const json_t *lines =
            document_at(json_array_get(document_at(run, "series"), work), "lines");

        for (int depth = 0; depth < SPEED_DEPTHS; depth++)
            read_numbers(document_at(json_array_get(lines, depth), "values"),
                         speed.rates[work][depth]);
    }
    json_decref(run);
    return speed;
}

static void assert_verdict(void **state, const struct occupancy_speed *speed, bool conclusive,
                           const char *words)
{
    struct result result = findings_start("occupancy-speed");

    occupancy_speed_report(speed, &result);
    *state = result_finish(&result, json_object());
    findings_expect(*state, conclusive, words);
}

static void the_recorded_curves_say_no(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    assert_verdict(state, &speed, true, "No: when each thread has enough independent work");
    assert_int_equal(document_number(*state, "figures.one_chain_warps"), 16);
    assert_int_equal(document_number(*state, "figures.eight_chains_warps"), 8);
    assert_int_equal(document_number(*state, "figures.eight_loads_warps"), 8);
}

static void curves_that_rise_to_the_end_say_yes(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    for (int depth = 0; depth < SPEED_DEPTHS; depth++)
        for (int i = 0; i < speed.count; i++)
            speed.rates[SPEED_COPY][depth][i] = speed.warps[i] * (depth + 1);
    assert_verdict(state, &speed, true, "it took all 64 warps");
    document_says(*state, "verdict", "only 25% of its best 256 GB/s");
    assert_null(document_at(*state, "figures.one_load_warps"));
}

static void flat_curves_are_inconclusive(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    for (int depth = 0; depth < SPEED_DEPTHS; depth++)
        for (int i = 0; i < speed.count; i++)
            speed.rates[SPEED_COPY][depth][i] = speed.rates[SPEED_ARITHMETIC][depth][i] = 1000;
    assert_verdict(state, &speed, false, "gained nothing");
}

static void noisy_curves_are_inconclusive(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    for (int depth = 0; depth < SPEED_DEPTHS; depth++)
        for (int i = depth % 2; i < speed.count; i += 2)
            speed.rates[SPEED_COPY][depth][i] /= 2;
    assert_verdict(state, &speed, false, "jump about");
}

static void repeats_that_disagree_are_inconclusive(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    speed.spread = 0.3;
    assert_verdict(state, &speed, false, "jump about");
}

static void an_unconfirmed_occupancy_is_inconclusive(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    speed.unconfirmed = 1;
    assert_verdict(state, &speed, false, "did not always hold");
}

static void a_copy_inside_the_caches_is_inconclusive(void **state)
{
    struct occupancy_speed speed = recorded_h100();

    speed.copy_is_cached = true;
    assert_verdict(state, &speed, false, "too little GPU memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_recorded_curves_say_no, findings_free),
        cmocka_unit_test_teardown(curves_that_rise_to_the_end_say_yes, findings_free),
        cmocka_unit_test_teardown(flat_curves_are_inconclusive, findings_free),
        cmocka_unit_test_teardown(noisy_curves_are_inconclusive, findings_free),
        cmocka_unit_test_teardown(repeats_that_disagree_are_inconclusive, findings_free),
        cmocka_unit_test_teardown(an_unconfirmed_occupancy_is_inconclusive, findings_free),
        cmocka_unit_test_teardown(a_copy_inside_the_caches_is_inconclusive, findings_free),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
