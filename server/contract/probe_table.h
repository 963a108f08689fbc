/* The probes as the daemon and the worker both know them: names, parameters and deadlines. The
 * catalogue holds probe.NAME.title, probe.NAME.question and parameter.PARAMETER for each. */
#pragma once

#include "contract/launch_json.h"

struct probe_info {
    const char *name;
    int deadline_seconds;
    /* Does probe_read_parameters' work on an object. NULL if the probe takes no parameters. */
    json_t *(*read_parameters)(const json_t *given, struct problem *problem);
};

extern const struct probe_info probe_table[];
extern const size_t probe_count;

/* NULL, with the problem set, if there is no such probe. */
const struct probe_info *probe_find(const char *name, struct problem *problem);

/* Checks the given parameters (NULL for none) and returns a new object with every parameter in
 * canonical form, defaults included; NULL with the problem set. It accepts its own output, and
 * that output with each value but null as text. */
json_t *probe_read_parameters(const struct probe_info *probe, const json_t *given,
                              struct problem *problem);
