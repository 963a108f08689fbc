/* Textbook caches, in which any line can go anywhere, under one hot line and a stream. */
#pragma once

enum {
    EVICTION_LRU,
    EVICTION_FIFO,
    EVICTION_RANDOM,
    EVICTION_COUNT,
};

struct eviction_policy {
    const char *name;
    const char *label, *finding; /* catalogue keys */
    /* The share of the hot line's reads that miss, with `gap` new lines between two of them. */
    double (*misses)(double gap, double cache_lines);
};

extern const struct eviction_policy eviction_policies[EVICTION_COUNT];
