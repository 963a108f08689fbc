/* Files that are no text, and that no reader takes. */
#pragma once

#include "base/problem.h"

/* True for text. Otherwise the problem is a 422 that says what the file is, and what to send. */
bool require_text(const char *bytes, size_t size, struct problem *problem);
