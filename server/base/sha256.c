#include "base/sha256.h"

#include <nettle/sha2.h>
#include <nettle/version.h>

struct sha256 sha256_of(const char *bytes, size_t size)
{
    struct sha256 hash;
    struct sha256_ctx context;

    sha256_init(&context);
    sha256_update(&context, size, (const uint8_t *)bytes);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&context, hash.bytes);
#else
    sha256_digest(&context, sizeof hash.bytes, hash.bytes);
#endif
    return hash;
}
