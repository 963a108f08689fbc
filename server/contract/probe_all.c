#include "contract/probe_all.h"

#include <string.h>

const struct probe_info probe_all = {"all", 300};

const struct probe_info *probe_find_or_all(const char *name, struct problem *problem)
{
    return strcmp(name, probe_all.name) == 0 ? &probe_all : probe_find(name, problem);
}
