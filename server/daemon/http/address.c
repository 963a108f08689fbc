#include "daemon/http/address.h"

#include "base/text.h"

#include <arpa/inet.h>

void address_write(const struct sockaddr *peer, char text[INET6_ADDRSTRLEN])
{
    if (peer->sa_family != AF_INET6) {
        inet_ntop(AF_INET, &((const struct sockaddr_in *)peer)->sin_addr, text, INET6_ADDRSTRLEN);
        return;
    }
    const struct in6_addr *address = &((const struct sockaddr_in6 *)peer)->sin6_addr;

    if (IN6_IS_ADDR_V4MAPPED(address))
        inet_ntop(AF_INET, &address->s6_addr[sizeof *address - sizeof(struct in_addr)], text,
                  INET6_ADDRSTRLEN);
    else
        inet_ntop(AF_INET6, address, text, INET6_ADDRSTRLEN);
}

uint64_t address_client(const char *text)
{
    struct in6_addr address;

    if (strchr(text, ':') && inet_pton(AF_INET6, text, &address) == 1 &&
        !IN6_IS_ADDR_V4MAPPED(&address))
        return text_hash((const char *)address.s6_addr, sizeof address / 2);
    return text_hash(text, strlen(text));
}
