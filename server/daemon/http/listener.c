#include "daemon/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool split_address(const char *address, char host[NI_MAXHOST], const char **port)
{
    const char *colon = strrchr(address, ':');
    int size = colon ? (int)(colon - address) : 0;
    bool bracketed = size >= 2 && address[0] == '[' && colon[-1] == ']';

    if (size > 0)
        snprintf(host, NI_MAXHOST, "%.*s", size - 2 * bracketed, address + bracketed);
    else
        snprintf(host, NI_MAXHOST, "127.0.0.1");
    *port = colon ? colon + 1 : address;
    return **port && !(*port)[strspn(*port, "0123456789")] && strtol(*port, NULL, 10) <= UINT16_MAX;
}

static int bind_to(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;

    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static void describe(struct listener *listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[64] = "", port[8] = "";

    getsockname(listener->socket, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(listener->authority, sizeof listener->authority,
             bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    listener->is_loopback = text_starts_with(host, "127.") || strcmp(host, "::1") == 0;
}

static const char *remedy_for(int cause)
{
    if (cause == EADDRINUSE)
        return "stop the program that has it, or choose another port with --listen 127.0.0.1:PORT";
    return cause == EACCES ? "choose a port above 1023 with --listen"
                           : "give --listen an address of this host, such as 127.0.0.1:8080";
}

bool listener_open(const char *address, struct listener *listener, struct text *error)
{
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    char host[NI_MAXHOST];
    const char *port;

    if (!split_address(address, host, &port) || getaddrinfo(host, port, &hints, &found) != 0) {
        text_add_format(error, "--listen %s is no address; write HOST:PORT, as in 127.0.0.1:8080",
                        address);
        return false;
    }
    listener->socket = bind_to(found);
    int cause = errno;
    freeaddrinfo(found);
    if (listener->socket < 0) {
        text_add_format(error, "cannot listen on %s (%s); %s", address, strerror(cause),
                        remedy_for(cause));
        return false;
    }
    describe(listener);
    return true;
}
