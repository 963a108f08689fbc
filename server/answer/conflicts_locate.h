/* The array and the kernel that a requested access is about. */
#pragma once

#include "answer/conflicts_study.h"

/* Fills in the trace's array, kernel, form and written key, from the tokens of `at` and of the
 * access that it stands for. */
bool conflicts_locate(struct study *study, struct studied_access *access, struct span text,
                      struct span written, struct problem *problem);
