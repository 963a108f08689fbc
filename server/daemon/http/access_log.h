/* What the server has answered since it started: counts by route, and the access log. */
#pragma once

#include "daemon/http/http.h"

#define ACCESS_LOG_MAX_ROUTES 64
#define ACCESS_LOG_STATUS_CLASSES 6

struct access_log_count {
    const struct http_route *route;               /* NULL for requests that matched none */
    uint64_t requests[ACCESS_LOG_STATUS_CLASSES]; /* by status / 100 */
    double seconds;                               /* from the first line to the reply, summed */
};

/* Fills in the routes that have had a request, and returns how many. Safe from any thread. */
size_t access_log_read(struct access_log_count counts[ACCESS_LOG_MAX_ROUTES]);

/* Counts a request and adds its line to the log. `place` is the route's in the table. */
void access_log_note(const struct http_route *route, size_t place, const char *method,
                     const struct http_call *call, int64_t microseconds);

/* Logs that the daemon closed a connection, and why. */
void access_log_note_closed(const char *address, const char *why);

/* Writes out the log's lines, which wait so that a request costs no system call of its own.
 * What stderr does not take soon is kept for the next call. For one thread at a time. */
void access_log_flush(void);
