/* What one kernel uses, itself or through the functions that it calls. */
#pragma once

#include "model/source/outline.h"

#define LAYOUT_MAX_VARIABLES 1024

/* Start from {0}. */
struct reach {
    bool functions[MAX_FUNCTIONS], variables[LAYOUT_MAX_VARIABLES];
    short queue[MAX_FUNCTIONS];
    int queued;
};

/* Marks the variables and the other functions. The outline's symbols count the work. */
void reach_from(struct outline *outline, const struct function *kernel, struct reach *reach);
