/* Running nvcc for the builds of a plan. */
#pragma once

#include "tune/plan.h"

/* Sets plan->nvcc. False if this host has none. */
bool tune_find_nvcc(struct tune_plan *plan);

/* Whether the user's arguments for nvcc name an architecture. */
bool tune_names_architecture(const struct tune_plan *plan);

/* Runs nvcc on `input` with the build's architecture, defines and cap, then `words`, which end with
 * NULL, then the user's arguments; their other input files only if it links. Adds to the build's
 * log, and sets its state if it fails. False also if it was interrupted. */
bool tune_run_nvcc(const struct tune_plan *plan, struct tune_build *build, const char *input,
                   const char *const *words, bool links);

typedef void tune_job(const struct tune_plan *plan, struct tune_build *build);

/* Calls the job for each build of the plan, on every core, until the plan is cancelled. */
void tune_for_each_build(const struct tune_plan *plan, tune_job *job);

/* Makes a cubin of each waiting build, and reads its kernels. */
void tune_compile(const struct tune_plan *plan);

/* Appends the log of a build without ptxas's statistics, cut to a screen or two. */
void tune_add_complaint(const struct tune_build *build, struct text *out);
