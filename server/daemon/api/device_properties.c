#include "daemon/api/device_properties.h"

#include "contract/device_members.h"
#include "daemon/api/legend.h"

static json_t *describe_property(const struct http_call *call,
                                 const struct device_property *property)
{
    return json_pack("{s:s, s:o, s:s?, s:o}", "name", property->name, "label",
                     legend_say(call->language, "device", property->name, "label"), "unit",
                     property->unit, "meaning",
                     legend_say(call->language, "device", property->name, "meaning"));
}

static json_t *describe_group(const struct http_call *call, const struct device_group *group)
{
    json_t *properties = json_array();

    for (const struct device_property *property = group->properties; property->name; property++)
        json_array_append_new(properties, describe_property(call, property));
    return json_pack("{s:s, s:o, s:o}", "name", group->name, "label",
                     legend_say(call->language, "device_group", group->name, "label"), "properties",
                     properties);
}

bool device_properties_list(struct http_call *call)
{
    json_t *list = json_array();

    for (size_t i = 0; i < device_group_count; i++)
        json_array_append_new(list, describe_group(call, &device_groups[i]));
    return http_reply_json(call, 200, json_pack("{s:o}", "groups", list));
}
