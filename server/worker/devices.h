/* This host's GPUs, and why probes cannot run where they cannot. Creates no context. */
#pragma once

#include "base/problem.h"

/* A new {devices, unavailable}. The host is unavailable when none of its devices can run probes. */
json_t *devices_list(void);

/* A new device that can run probes, or NULL with the problem set. */
json_t *devices_get_usable(int index, struct problem *problem);
