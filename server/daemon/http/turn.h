/* A request's turn at costly work, and what it is told when it gets none. See also http_take_turn.
 */
#pragma once

#include "daemon/http/http.h"

/* Sets a 503 "overloaded", and returns false. */
bool turn_refuse(struct http_call *call);

/* False, with a 503 set, if the handler's work was cut short or ran out of memory. Whatever the
 * handler made of that must not go out, since it may look like a whole answer or a bad request. */
bool turn_was_whole(struct http_call *call);
