#include "support/findings.h"

#include "worker/findings/warm_up.h"

#include <math.h>

#define ROUND_MS 5

/* A clock that climbs from `mhz` by `factor` a round, as far as `top_mhz`. */
static struct warm_up warm(double rated_mhz, double mhz, double factor, double top_mhz)
{
    struct warm_up warm_up = {rated_mhz};

    while (warm_up_goes_on(&warm_up, mhz, ROUND_MS))
        mhz = fmin(mhz * factor, top_mhz);
    return warm_up;
}

static void a_gpu_at_its_rated_clock_takes_one_round(void **state)
{
    (void)state;
    assert_int_equal(warm(1980, 1970, 1, 1970).elapsed_ms, ROUND_MS);
}

static void an_idle_clock_is_followed_until_it_stops_rising(void **state)
{
    static const double ratings[] = {2100, 0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(ratings); i++) {
        struct warm_up laptop = warm(ratings[i], 210, 1.05, 1400);

        assert_in_range(laptop.best_mhz, 1370, 1400);
        assert_in_range(laptop.elapsed_ms, 300, 400);
        assert_false(laptop.gave_up);
    }
}

static void a_clock_that_never_settles_is_mentioned_after_a_second(void **state)
{
    struct warm_up warm_up = warm(2100, 210, 1.005, 2100);
    struct result result = findings_start("latency");

    (void)state;
    assert_int_equal(warm_up.elapsed_ms, 1000);
    warm_up_report(&warm_up, &result);
    json_t *run = result_finish(&result, json_object());

    document_says(run, "verdict", "still rising");
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_at_its_rated_clock_takes_one_round),
        cmocka_unit_test(an_idle_clock_is_followed_until_it_stops_rising),
        cmocka_unit_test(a_clock_that_never_settles_is_mentioned_after_a_second),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
