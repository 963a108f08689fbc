/* The inside of a store, for store.c and sql.c. */
#pragma once

#include <pthread.h>
#include <sqlite3.h>
#include <stdbool.h>

/* How long a caller waits for another program to unlock the file. */
#define STORE_PATIENCE_MS 2000

struct store {
    sqlite3 *db;
    pthread_mutex_t lock; /* recursive, so that a transaction can hold it across statements */
    int claim;            /* the descriptor whose lock keeps other daemons out, or -1 */
    bool read_only;
};
