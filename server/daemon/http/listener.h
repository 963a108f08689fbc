/* The listening socket. */
#pragma once

#include "base/text.h"

struct listener {
    int socket;
    char authority[96]; /* as bound, in URL form: 127.0.0.1:8080 or [::1]:8080 */
    bool is_loopback;
};

/* `address` is HOST:PORT, [IPV6]:PORT, or a PORT on loopback; port 0 takes any free one.
 * On failure adds the remedy to *error. */
bool listener_open(const char *address, struct listener *listener, struct text *error);
