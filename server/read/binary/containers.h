/* The files that hold device code: cubins, fatbins, ELF and Windows files, and archives of them. */
#pragma once

#include "read/binary/survey.h"

/* The format's name, or NULL for bytes of none of them. */
const char *container_format(struct span bytes);

void container_survey(struct survey *survey, struct span bytes);
