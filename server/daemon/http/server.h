/* Starting and stopping the HTTP server. */
#pragma once

#include "daemon/http/http.h"
#include "daemon/http/listener.h"
#include "daemon/http/token.h"

struct http_settings {
    const struct http_route *routes; /* the first match wins; ends with a NULL method */
    void *context;
    const struct listener *listener;
    const char *public_url; /* without a trailing slash; may be NULL */
    bool read_only;
    struct sha256 token;
    bool
        trusts_local; /* whether a direct request from this host is the owner's without the token */
};

struct http_server;

/* Takes over the listener's socket. The settings must outlive the server. NULL on failure. */
struct http_server *http_start(const struct http_settings *settings);

/* Returns once every handler has. */
void http_stop(struct http_server *server);
