/* The memory budget, which bounds what requests hold, how many work at once and how many wait.
 *
 * Each size of work has a pool of its own, so small work never waits behind large. Within a pool,
 * and among the places to wait, a client may take more only while it leaves as much as it holds.
 * So one client gets half at most, and a newcomer always finds some. Safe from any thread. */
#pragma once

#include "base/common.h"

#include <pthread.h>

/* The pools for work come in rising order. */
enum budget_pool {
    POOL_NONE,
    POOL_WATCHING, /* waiting for a run, which takes a place but no memory */
    POOL_SMALL,
    POOL_MEDIUM,
    POOL_LARGE,
    POOL_PICTURE,
    POOL_MEDIUM_BODIES,
    POOL_LARGE_BODIES,
    POOL_COUNT
};

/* What one request holds of one pool. Start from {client}, and end with budget_release. */
struct budget_claim {
    uint64_t client;
    enum budget_pool pool;
    int64_t bytes;
    pthread_cond_t *granted; /* while it waits */
    struct budget_claim *next;
};

/* The pool for work on an input of this size; POOL_NONE if that is too small to matter. */
enum budget_pool budget_pool_for(size_t input_bytes);

/* Counts a body of this size so far. False if there is no room for it. */
bool budget_hold_body(struct budget_claim *claim, size_t bytes);

/* Gives up what the claim holds, and waits for the memory that one piece of this pool's work may
 * take. False at once if there is no place to wait, or when the deadline passes or this thread's
 * task is cancelled. */
bool budget_take_turn(struct budget_claim *claim, enum budget_pool pool, int64_t deadline_ms);

/* Ends the turn. The reply's bytes stay counted until the claim is released. */
void budget_keep_reply(struct budget_claim *claim, size_t bytes);

void budget_release(struct budget_claim *claim);

/* Gives freed memory back to the system, if much may have been freed since the last call. */
void budget_trim(void);
