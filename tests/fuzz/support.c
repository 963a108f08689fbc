#include "fuzz/support.h"

#include <stdlib.h>
#include <string.h>

char *fuzz_string(const uint8_t *data, size_t size)
{
    return strndup(size ? (const char *)data : "", size);
}

void fuzz_require_json(struct text *text)
{
    json_t *parsed = json_loads(text_string(text), JSON_DECODE_ANY, NULL);

    if (!parsed)
        abort();
    json_decref(parsed);
    text_free(text);
}
