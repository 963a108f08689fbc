/* The rules that the toolkit's calculator cannot vouch for, and the sweeps. */
#include "model/sweep.h"
#include "support/launches.h"
#include "support/unit.h"

static struct occupancy on(int capability, struct launch launch)
{
    struct gpu gpu = gpu_of_capability(capability);

    return occupancy_of(&gpu, &launch);
}

static struct launch with_static(int threads, int registers, int bytes)
{
    struct launch launch = launch_of(threads, registers);

    launch.static_shared = bytes;
    return launch;
}

/* From NVIDIA's guides and spreadsheets, and from published profiler runs. */
TEST(tesla_and_fermi_give_the_published_figures)
{
    static const int rows[][5] = {
        {10, 128, 12, 0, 5},   {10, 256, 12, 0, 2},    {11, 512, 8, 0, 1},
        {11, 256, 10, 0, 3},   {12, 512, 16, 0, 2},    {12, 512, 17, 0, 1},
        {20, 128, 16, 512, 8}, {20, 224, 48, 0, 2},    {20, 256, 25, 3568, 4},
        {20, 256, 38, 0, 3},   {21, 352, 32, 4096, 2}, {21, 256, 32, 12800, 3},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(
            on(rows[i][0], with_static(rows[i][1], rows[i][2], rows[i][3])).blocks_per_sm,
            rows[i][4]);
}

TEST(tesla_pairs_warps_for_registers_but_not_for_slots)
{
    assert_int_equal(on(10, launch_of(96, 8)).blocks_per_sm, 8);
    assert_int_equal(on(10, launch_of(96, 16)).blocks_per_sm, 4);
}

TEST(tesla_keeps_parameters_in_shared_memory)
{
    struct launch launch = with_static(64, 8, 16368);

    assert_int_equal(on(13, launch).blocks_per_sm, 1);
    launch.parameter_bytes = 4;
    assert_int_equal(on(13, launch).failure.required, 16388);
    assert_int_equal(on(13, with_static(64, 8, 4096)).blocks_per_sm, 3);
}

TEST(fermi_charges_22_registers_as_24)
{
    assert_int_equal(on(20, launch_of(352, 22)).blocks_per_sm, 3);
    assert_int_equal(on(20, launch_of(352, 20)).blocks_per_sm, 4);
}

TEST(fermi_falls_back_to_the_large_capacity_when_a_block_needs_it)
{
    struct launch launch = with_static(64, 8, 16384);

    launch.cache_preference = PREFER_L1;
    assert_int_equal(on(20, launch).blocks_per_sm, 1);
    launch.static_shared++;
    assert_int_equal(on(20, launch).blocks_per_sm, 2);
    launch = with_static(64, 8, 16384);
    launch.cache_preference = PREFER_EQUAL;
    assert_int_equal(on(20, launch).blocks_per_sm, 3);
}

TEST(only_architecture_specific_targets_take_large_static_arrays)
{
    struct launch launch = with_static(128, 32, 100000);
    struct gpu specific;

    gpu_of_arch(&specific, arch_find(90), 'a');
    assert_int_equal(on(90, launch).failure.code, FAILURE_STATIC_SHARED);
    assert_int_equal(occupancy_of(&specific, &launch).blocks_per_sm, 2);
}

TEST(the_largest_counts_fail_without_overflow)
{
    struct launch launch = with_static(INT32_MAX, INT32_MAX, INT32_MAX);

    launch.dynamic_shared = launch.shared_per_thread = launch.parameter_bytes = INT32_MAX;
    for (size_t i = 0; i < arch_count; i++)
        assert_int_equal(on(arch_table[i].capability, launch).failure.code, FAILURE_THREADS);
}

static void check_step(const struct gpu *gpu, const struct launch *launch, enum sweep_axis axis,
                       const struct step *step, uint64_t *seed)
{
    const int values[] = {step->from, step->to, (int)random_between(seed, step->from, step->to)};

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        struct launch moved = sweep_launch_at(launch, axis, values[i]);
        struct occupancy result = occupancy_of(gpu, &moved);

        assert_int_equal(result.blocks_per_sm, step->blocks_per_sm);
        assert_int_equal(result.warps_per_sm, step->warps_per_sm);
    }
}

static void check_sweep(const struct gpu *gpu, const struct launch *launch, enum sweep_axis axis,
                        uint64_t *seed)
{
    const int ends[] = {gpu->arch.max_threads_per_block, gpu->arch.max_registers_per_thread,
                        gpu->arch.max_shared_per_block_optin};
    int next = axis == SWEEP_THREADS;
    struct sweep sweep;

    sweep_of(gpu, launch, axis, &sweep);
    for (const struct step *step = sweep.steps; step < sweep.steps + sweep.count; step++) {
        assert_int_equal(step->from, next);
        assert_true(step == sweep.steps || step->warps_per_sm != step[-1].warps_per_sm ||
                    step->blocks_per_sm != step[-1].blocks_per_sm);
        check_step(gpu, launch, axis, step, seed);
        next = step->to + 1;
    }
    assert_int_equal(next - 1, ends[axis]);
}

TEST(sweeps_are_exact_on_every_architecture)
{
    uint64_t seed = 2;

    for (size_t i = 0; i < arch_count * 200; i++) {
        struct gpu gpu = gpu_of_capability(arch_table[i % arch_count].capability);
        struct launch launch = random_launch(&seed, &gpu.arch);

        for (enum sweep_axis axis = 0; axis < SWEEP_AXIS_COUNT; axis++)
            check_sweep(&gpu, &launch, axis, &seed);
    }
}

TEST(the_largest_block_runs_and_one_thread_more_does_not)
{
    uint64_t seed = 3;

    for (size_t i = 0; i < arch_count * 500; i++) {
        struct gpu gpu = gpu_of_capability(arch_table[i % arch_count].capability);
        struct launch launch = random_launch(&seed, &gpu.arch);
        struct occupancy result = occupancy_of(&gpu, &launch);
        int largest = occupancy_largest_block(&gpu, &launch);

        assert_int_equal(result.blocks_per_sm == 0, result.failure.code != FAILURE_NONE);
        assert_int_equal(result.blocks_per_sm > 0, launch.threads <= largest);
        launch_set_threads(&launch, largest + 1);
        assert_int_equal(occupancy_of(&gpu, &launch).blocks_per_sm, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tesla_and_fermi_give_the_published_figures),
        cmocka_unit_test(tesla_pairs_warps_for_registers_but_not_for_slots),
        cmocka_unit_test(tesla_keeps_parameters_in_shared_memory),
        cmocka_unit_test(fermi_charges_22_registers_as_24),
        cmocka_unit_test(fermi_falls_back_to_the_large_capacity_when_a_block_needs_it),
        cmocka_unit_test(only_architecture_specific_targets_take_large_static_arrays),
        cmocka_unit_test(the_largest_counts_fail_without_overflow),
        cmocka_unit_test(sweeps_are_exact_on_every_architecture),
        cmocka_unit_test(the_largest_block_runs_and_one_thread_more_does_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
