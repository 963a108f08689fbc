/* Tells a disturbed curve of rates from one that merely rises or falls. */
#pragma once

/* How many points lie well below both their neighbours. */
int dips_count(const double *rates, int count);
