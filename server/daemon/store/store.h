/* The database. Every function is safe from any thread, and a write that returns STORE_OK is on
 * the disk. The causes of STORE_BUSY, STORE_FULL and STORE_FAILED are logged. */
#pragma once

#include "base/text.h"

enum store_status {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_BUSY,
    STORE_FULL,
    STORE_FAILED
};

struct store;

/* Opens the file, creating it and applying the migrations as needed. A file that is damaged, or
 * belongs to a newer release, another program or a running daemon, is left untouched. With
 * `read_only` nothing is ever written, and a missing file counts as empty. On failure returns NULL
 * and adds the remedy to *error. */
struct store *store_open(const char *path, bool read_only, struct text *error);
bool store_is_read_only(const struct store *store);
void store_close(struct store *store);

/* Keeps what `work` stores only if it returns STORE_OK. Other threads wait meanwhile. */
enum store_status store_transaction(struct store *store,
                                    enum store_status (*work)(struct store *store, void *context),
                                    void *context);
