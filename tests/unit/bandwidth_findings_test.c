#include "support/findings.h"

#include "worker/findings/bandwidth.h"

#include <math.h>

static struct bandwidth recorded_h100(void)
{
    json_t *run = json_load_file("tests/fixtures/h100/bandwidth.json", 0, NULL);
    const json_t *bytes = document_at(run, "series.0.x.values");
    struct bandwidth bandwidth = {
        50 * MIB,
        document_number(run, "figures.peak_gb_per_s"),
        .count = (int)json_array_size(bytes),
        .buffer_bytes = 1024 * MIB,
        .dram = {[MOVE_READ] = {3200}, [MOVE_WRITE] = {3300}, [MOVE_COPY] = {3050}},
        .cuda_memcpy = {3000},
        .shared = {32000},
        .pinned = {{50.04}, {54}},
        .pageable = {{9.26}, {8}},
    };

    for (int move = 0; move < MOVE_COUNT; move++) {
        const json_t *line = json_array_get(document_at(run, "series.0.lines"), move);

        for (int i = 0; i < bandwidth.count; i++) {
            bandwidth.bytes[i] = document_item(run, "series.0.x.values", i);
            bandwidth.curves[move][i] = document_item(line, "values", i);
        }
    }
    for (int i = 0; i < BANDWIDTH_STRIDES; i++)
        bandwidth.strided[i].gb_per_s = document_item(run, "series.1.lines.0.values", i);
    json_decref(run);
    return bandwidth;
}

static const json_t *report(void **state, const struct bandwidth *bandwidth)
{
    struct result result = findings_start("bandwidth");

    bandwidth_report(bandwidth, &result);
    return *state = result_finish(&result, json_object());
}

static void the_recorded_curves_show_three_levels(void **state)
{
    struct bandwidth bandwidth = recorded_h100();
    const json_t *run = report(state, &bandwidth);

    findings_expect(run, true, "3,200 GB/s, which is 95.5% of the 3,352 GB/s");
    document_says(run, "verdict", "moves 3,050 GB/s and cudaMemcpy 3,000 GB/s");
    document_says(run, "verdict", "50 GB/s to the GPU from pinned memory, and 9.3 GB/s");
    assert_in_range(document_number(run, "figures.l1_read_gb_per_s"), 30000, 33500);
    assert_in_range(document_number(run, "figures.l2_read_gb_per_s"), 7000, 9000);
    assert_in_range(document_number(run, "series.0.bands.0.to"), 192 * KIB, 256 * KIB);
    assert_in_range(document_number(run, "series.0.bands.1.to"), 16 * MIB, 50 * MIB);
    assert_string_equal(document_text(run, "series.0.bands.2.label"), "DRAM");
}

static void a_noisy_curve_is_inconclusive(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    for (int i = 0; i < bandwidth.count; i += 2)
        bandwidth.curves[MOVE_COPY][i] /= 2;
    findings_expect(report(state, &bandwidth), false, "jump about");
}

static void repeats_that_disagree_are_inconclusive(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.dram[MOVE_COPY].spread = 0.2;
    findings_expect(report(state, &bandwidth), false, "jump about");
    assert_int_equal(document_number(*state, "figures.spread_percent"), 20);
}

static void flat_curves_name_no_level(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    for (int move = 0; move < MOVE_COUNT; move++)
        for (int i = 0; i < bandwidth.count; i++)
            bandwidth.curves[move][i] = 3200;
    findings_expect(report(state, &bandwidth), false, "cannot be told apart");
    assert_int_equal(json_array_size(document_at(*state, "series.0.bands")), 0);
    assert_null(document_at(*state, "figures.l2_read_gb_per_s"));
}

static void a_buffer_near_the_size_of_l2_gives_no_dram_figures(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.buffer_bytes = 64 * MIB;
    findings_expect(report(state, &bandwidth), false, "64 MiB is too small");
    assert_null(document_at(*state, "figures.copy_gb_per_s"));
}

static void a_read_faster_than_the_pins_is_inconclusive(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.peak_gb_per_s = 3000;
    findings_expect(report(state, &bandwidth), false, "faster than the memory's reported clock");
}

static void an_integrated_gpu_concludes_without_a_peak_and_says_why(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.peak_gb_per_s = NAN;
    bandwidth.is_integrated = true;
    findings_expect(report(state, &bandwidth), true, "shares the host's memory");
    assert_null(document_at(*state, "figures.peak_gb_per_s"));
}

static void a_host_that_pins_no_memory_costs_only_the_transfers(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.transfers_error = "cudaErrorMemoryAllocation";
    findings_expect(report(state, &bandwidth), true, "Transfers were not timed");
    assert_non_null(document_at(*state, "figures.read_gb_per_s"));
    assert_null(document_at(*state, "figures.host_to_device_pinned_gb_per_s"));
    assert_null(document_at(*state, "series.2"));
}

static void an_unknown_peak_and_a_missing_l1_are_left_out(void **state)
{
    struct bandwidth bandwidth = recorded_h100();

    bandwidth.peak_gb_per_s = NAN;
    for (int i = 0; i < bandwidth.count; i++)
        bandwidth.curves[MOVE_READ][i] = bandwidth.curves[MOVE_READ_PAST_L1][i];
    findings_expect(report(state, &bandwidth), true, "reads at 3,200 GB/s and writes");
    document_says(*state, "verdict", "L1 adds little");
    assert_null(document_at(*state, "figures.read_percent_of_peak"));
    assert_string_equal(document_text(*state, "series.0.bands.0.label"), "L2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_recorded_curves_show_three_levels, findings_free),
        cmocka_unit_test_teardown(a_noisy_curve_is_inconclusive, findings_free),
        cmocka_unit_test_teardown(repeats_that_disagree_are_inconclusive, findings_free),
        cmocka_unit_test_teardown(flat_curves_name_no_level, findings_free),
        cmocka_unit_test_teardown(a_buffer_near_the_size_of_l2_gives_no_dram_figures,
                                  findings_free),
        cmocka_unit_test_teardown(a_read_faster_than_the_pins_is_inconclusive, findings_free),
        cmocka_unit_test_teardown(an_integrated_gpu_concludes_without_a_peak_and_says_why,
                                  findings_free),
        cmocka_unit_test_teardown(a_host_that_pins_no_memory_costs_only_the_transfers,
                                  findings_free),
        cmocka_unit_test_teardown(an_unknown_peak_and_a_missing_l1_are_left_out, findings_free),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
