/* Finding a request's route, and checking its input against it. */
#pragma once

#include "daemon/http/http.h"

/* Sets call->path_parameter; or returns NULL with a 404 or 405 in call->problem. */
const struct http_route *router_find(const struct http_route *routes, const char *method,
                                     const char *path, struct http_call *call);

/* Checks the query's names, takes a turn that suits the route and the input's size, parses the
 * body, and then calls the handler. */
bool router_dispatch(const struct http_route *route, struct http_call *call, size_t input_bytes);
