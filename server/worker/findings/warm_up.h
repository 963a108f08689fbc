/* When a GPU that is kept busy has reached the clock at which it will be measured. */
#pragma once

#include "worker/findings/result.h"

struct warm_up {
    double rated_mhz; /* the peak that the device reports; 0 if unknown */
    double best_mhz;
    double elapsed_ms, best_at_ms;
    bool gave_up; /* while the clock was still rising */
};

/* Takes the clock seen in one more round of `ms`, and says whether another round is needed. */
bool warm_up_goes_on(struct warm_up *warm_up, double mhz, double ms);

/* Adds a sentence if the clock never settled. */
void warm_up_report(const struct warm_up *warm_up, struct result *result);
