/* The numbers that follow an error's words. They are found by their order, not by their labels. */
#pragma once

#include "base/common.h"

struct error_figures {
    int64_t first, second;
};

/* Returns where the figures end, or NULL. */
typedef const char *figure_scanner(const char *at, struct error_figures *figures);

figure_scanner scan_one_number, scan_two_numbers, scan_error_code;

/* What is required, then the limit, whichever of them is printed first. */
figure_scanner scan_sizes, scan_shared_sizes;

/* "(found version 11040)" as 11 and 4. */
figure_scanner scan_driver_version;

/* One character on, or past a name in single quotes. */
const char *error_step(const char *at);
