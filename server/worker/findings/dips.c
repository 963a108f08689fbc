#include "worker/findings/dips.h"

#include <math.h>

static const double DIP_FACTOR = 0.8;

int dips_count(const double *rates, int count)
{
    int dips = 0;

    for (int i = 1; i + 1 < count; i++)
        dips += rates[i] < DIP_FACTOR * fmin(rates[i - 1], rates[i + 1]);
    return dips;
}
