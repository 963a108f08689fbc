/* Clients' network addresses. */
#pragma once

#include "base/common.h"

#include <netinet/in.h>

/* An IPv4 client has the same address whichever kind of socket it reached. */
void address_write(const struct sockaddr *peer, char text[INET6_ADDRSTRLEN]);

/* A number for whoever has this address. An IPv6 host can use any address of its /64 network. */
uint64_t address_client(const char *text);
