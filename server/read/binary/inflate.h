/* Inflates and reads a survey's cubins on every core. */
#pragma once

#include "read/binary/survey.h"
#include "read/paste.h"

/* Fills each image's `cubin`, and tells the paste's progress. It leaves the last ones empty once
 * there are more kernels than the paste takes, or the task must stop. */
void inflate_and_read(const struct survey *survey, const struct paste *paste);
