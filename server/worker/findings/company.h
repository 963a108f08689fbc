/* Whether anything but this worker is using a card. */
#pragma once

#include <stdbool.h>

/* What NVML shows while the worker holds its context. Process ids are left out on purpose:
 * in a container they belong to another namespace, and never equal ours. */
struct card_users {
    unsigned compute_processes;
    unsigned graphics_processes;
    unsigned long long unlisted_bytes; /* in use beyond the one listed process */
    bool knows_unlisted;
};

enum company {
    COMPANY_UNKNOWN,
    COMPANY_NONE,
    COMPANY_PRESENT,
};

enum company company_on_card(const struct card_users *users);
