#include "daemon/api/probes.h"

#include "contract/probe_table.h"
#include "daemon/api/legend.h"

static json_t *describe_parameters(struct http_call *call, const struct probe_info *probe)
{
    json_t *defaults = probe_read_parameters(probe, NULL, &call->problem);
    json_t *parameters = json_array(), *value;
    const char *name;

    /* `threads` and `grid` take shapes too, and a default for their twins would contradict them. */
    json_object_del(defaults, "block_dims");
    json_object_del(defaults, "grid_dims");
    json_object_foreach (defaults, name, value)
        json_array_append_new(parameters,
                              json_pack("{s:s, s:o, s:O}", "name", name, "description",
                                        legend_say(call->language, "parameter", name, NULL),
                                        "default", value));
    json_decref(defaults);
    return parameters;
}

static json_t *describe(struct http_call *call, const struct probe_info *probe)
{
    return json_pack("{s:s, s:o, s:o, s:o}", "name", probe->name, "title",
                     legend_say(call->language, "probe", probe->name, "title"), "question",
                     legend_say(call->language, "probe", probe->name, "question"), "parameters",
                     describe_parameters(call, probe));
}

bool probes_list(struct http_call *call)
{
    json_t *probes = json_array();

    for (size_t i = 0; i < probe_count; i++)
        json_array_append_new(probes, describe(call, &probe_table[i]));
    return http_reply_json(call, 200, json_pack("{s:o}", "probes", probes));
}
