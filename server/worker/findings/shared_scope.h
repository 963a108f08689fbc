/* What the addresses of __shared__ arrays and the ends of three counters say about their scope. */
#pragma once

#include "worker/findings/result.h"

#define SCOPE_STATIC_ARRAYS 3
#define SCOPE_ARRAYS 5 /* the static ones, then two extern ones */

struct scope_array {
    double address, bytes;
    double overwritten_bytes; /* by filling the arrays after it */
};

struct shared_scope {
    struct scope_array arrays[SCOPE_ARRAYS];
    int blocks, threads;              /* each thread added 1 to each counter */
    double shared_least, shared_most; /* among the blocks */
    double atomic_count, racy_count;
};

void shared_scope_report(const struct shared_scope *scope, struct result *result);
