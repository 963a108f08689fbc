/* An answer that is slow to fetch. One background thread fetches it for all who ask meanwhile,
 * so that they cost one process between them, and none waits long for a fetch that hangs. */
#pragma once

#include "base/common.h"

#include <jansson.h>
#include <stdatomic.h>

#define CACHE_FOR_EVER INT32_MAX

struct cache_source {
    /* A new answer. It sets how long that stays fresh, and gives up soon after *cancel is set. */
    json_t *(*fetch)(void *context, const atomic_bool *cancel, int64_t *lifetime_ms);
    void *context;
    int64_t patience_ms; /* how long after its start a fetch is still waited for */
};

struct cache;

/* Fetches nothing yet. NULL if memory ran out. */
struct cache *cache_open(struct cache_source source);
void cache_close(struct cache *cache);

/* Starts a fetch if one is due, and returns at once. */
void cache_warm(struct cache *cache);

/* A new deep copy of the answer: a fresh one if it comes in time, else the one before, else NULL.
 */
json_t *cache_get(struct cache *cache);
