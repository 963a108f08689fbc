/* Starting and stopping the HTTP server. */
#pragma once

#include "daemon/http/settings.h"

struct http_server;

/* Takes over the listener's socket. The settings must outlive the server. NULL on failure. */
struct http_server *http_start(const struct http_settings *settings);

/* Returns once every handler has. */
void http_stop(struct http_server *server);
