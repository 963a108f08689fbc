#include "worker/findings/warm_up.h"

static const double SHARE_OF_RATED = 0.97;
/* A power limit may hold the clock below its rating, so a clock that has stopped rising will do. */
static const double RISE_FACTOR = 1.02, STEADY_MS = 150;
static const double MAX_MS = 1000;

bool warm_up_goes_on(struct warm_up *warm_up, double mhz, double ms)
{
    warm_up->elapsed_ms += ms;
    if (mhz > RISE_FACTOR * warm_up->best_mhz) {
        warm_up->best_mhz = mhz;
        warm_up->best_at_ms = warm_up->elapsed_ms;
    }
    if ((warm_up->rated_mhz > 0 && mhz >= SHARE_OF_RATED * warm_up->rated_mhz) ||
        warm_up->elapsed_ms - warm_up->best_at_ms >= STEADY_MS)
        return false;
    warm_up->gave_up = warm_up->elapsed_ms >= MAX_MS;
    return ms > 0 && !warm_up->gave_up;
}

void warm_up_report(const struct warm_up *warm_up, struct result *result)
{
    if (warm_up->gave_up)
        result_say(result, PHRASE("finding.clock_rising"));
}
