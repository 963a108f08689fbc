/* One request and its reply, as libmicrohttpd hands them over. */
#pragma once

#include "daemon/http/settings.h"

#include <microhttpd.h>

/* Blocks this large go back to the system when freed. Left alone, glibc would keep the largest
 * bodies and replies in every thread's arena. */
#define MAPPED_BLOCK_BYTES ((int)(256 * KIB))

/* libmicrohttpd's callbacks. `settings` is the server's http_settings. */
void *exchange_open(void *unused, const char *uri, struct MHD_Connection *connection);
enum MHD_Result exchange_advance(void *settings, struct MHD_Connection *connection,
                                 const char *path, const char *method, const char *version,
                                 const char *piece, size_t *piece_size, void **state);
void exchange_close(void *unused, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode reason);

int exchange_count_open(void);
