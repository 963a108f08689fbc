/* What can be saved. A share holds inputs and measurements, and never what can be worked out. */
#pragma once

#include "daemon/api/api.h"

struct share_kind {
    const char *name; /* also the member that holds the content */
    /* The content to store, as a new value: the same for the same meaning, with defaults left out
     * and nothing that depends on this host. NULL with the problem set. It accepts its own output.
     */
    json_t *(*canonical)(struct http_call *call, json_t *given);
    /* The new result for a stored row. It may put a fuller form of the content in `share`. */
    json_t *(*answer)(struct http_call *call, const json_t *row, json_t *share);
};

#define SHARE_KIND_COUNT 7
extern const struct share_kind share_kinds[SHARE_KIND_COUNT];

/* NULL for any other name, and for NULL. */
const struct share_kind *share_kind_find(const char *name);
