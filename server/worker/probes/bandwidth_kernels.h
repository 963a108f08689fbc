/* What the bandwidth probe's host code and kernels share. Each kernel takes one struct
 * checked_buffers.
 *
 * The data is hashed, and each element also encodes its own index and a salt. Any read can so be
 * checked in passing, and data left over from an earlier write never passes. */
#pragma once

#include <stdint.h>

enum {
    BANDWIDTH_TILE_BYTES = 16384,
    BANDWIDTH_THREADS = 512,
    BANDWIDTH_ELEMENT_BYTES = 16,
    BANDWIDTH_WORDS_PER_THREAD = BANDWIDTH_TILE_BYTES / BANDWIDTH_THREADS / sizeof(uint32_t),
};

struct checked_buffers {
    char *source, *target;
    uint32_t *mismatch; /* set to 1 by a read that finds other data than the salt gives */
    uint32_t salt;
    uint32_t rounds;       /* the tiles that one block of a read goes through */
    uint32_t stride;       /* in words */
    uint32_t copy_threads; /* to a block: a power of two */
};

/* A grid has a block of BANDWIDTH_THREADS for each tile in x, and repeats them all in y. */

/* Fills the source. */
extern const void *const bandwidth_write_kernel;
/* Check the source, through L1 and past it. */
extern const void *const bandwidth_read_kernel;
extern const void *const bandwidth_read_past_l1_kernel;
/* Copies the source to the target, with a thread for each element instead. */
extern const void *const bandwidth_copy_kernel;
/* Fills a tile of shared memory and checks it `rounds` times. */
extern const void *const bandwidth_shared_kernel;
/* Fills the source with words that can be checked one by one. */
extern const void *const bandwidth_write_words_kernel;
/* Checks every stride-th of those. A block reads a tile's worth of them. */
extern const void *const bandwidth_read_words_kernel;
