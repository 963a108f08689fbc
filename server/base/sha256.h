/* SHA-256, the same with every release of Nettle. */
#pragma once

#include "base/common.h"

struct sha256 {
    uint8_t bytes[32];
};

struct sha256 sha256_of(const char *bytes, size_t size);
