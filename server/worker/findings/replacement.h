/* Textbook caches, in which any line can go anywhere, under one hot line and a stream. */
#pragma once

enum {
    REPLACEMENT_LRU,
    REPLACEMENT_FIFO,
    REPLACEMENT_RANDOM,
    REPLACEMENT_COUNT,
};

struct replacement {
    const char *name;
    const char *label, *finding; /* catalogue keys */
    /* The share of the hot line's reads that miss, with `gap` new lines between two of them. */
    double (*misses)(double gap, double cache_lines);
};

extern const struct replacement replacements[REPLACEMENT_COUNT];
