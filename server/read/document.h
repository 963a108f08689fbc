/* warpfit's own JSON: a document of kernels, as /paste and --format json give it. */
#pragma once

#include "read/paste.h"

bool document_claims(const char *bytes, size_t size);
bool document_read(struct paste *paste, const char *bytes, size_t size, struct problem *problem);
