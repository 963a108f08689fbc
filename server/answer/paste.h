/* What a pasted text or an uploaded file holds. */
#pragma once

#include "answer/answer.h"
#include "read/reading.h"

/* Reads a launch's fields, of which none is required. */
bool paste_defaults_of(const struct question *question, const json_t *fields,
                       struct paste_defaults *defaults);
