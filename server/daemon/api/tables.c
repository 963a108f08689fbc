#include "daemon/api/tables.h"

#include "base/fields.h"
#include "contract/gpu_json.h"
#include "model/catalogue.h"

static json_t *arch_to_json(const struct arch *arch)
{
    int options[MAX_SHARED_OPTIONS + 1];
    size_t option_count = (size_t)arch_shared_options(arch, options);
    json_t *json = json_pack("{s:o, s:o, s:s}", "name", json_sprintf("sm_%d", arch->capability),
                             "compute_capability", gpu_capability_to_json(arch->capability),
                             "family", arch->family);

    json_object_update_new(
        gpu_add_limits(json, arch),
        json_pack("{s:i, s:i, s:i, s:s, s:i, s:o, s:i, s:i, s:i, s:b, s:b, s:i, s:o, s:o}",
                  "max_warps_per_sm", arch_max_warps(arch),                                //
                  "max_registers_per_thread", arch->max_registers_per_thread,              //
                  "register_allocation_unit", arch->register_allocation_unit,              //
                  "register_allocation_per", arch->registers_per_block ? "block" : "warp", //
                  "warp_allocation_granularity", arch->warp_allocation_granularity,        //
                  "shared_per_sm_options", fields_integers(options, option_count),         //
                  "shared_allocation_unit", arch->shared_allocation_unit,                  //
                  "shared_banks", arch->shared_banks,                                      //
                  "max_kernel_parameter_bytes", arch->max_kernel_parameter_bytes,          //
                  "parameters_in_shared", arch->parameters_in_shared,                      //
                  "partitioned_caching", arch->partitioned_caching,                        //
                  "fp32_cores_per_sm", arch->fp32_cores_per_sm,                            //
                  "barriers_per_sm", fields_integer_or_null(arch->barriers_per_sm, 0),     //
                  "max_cluster_size", fields_integer_or_null(arch->max_cluster_size, 0)));
    return json;
}

bool architectures_list(struct http_call *call)
{
    json_t *list = json_array();

    for (size_t i = 0; i < arch_count; i++)
        json_array_append_new(list, arch_to_json(&arch_table[i]));
    return http_reply_json(call, 200, json_pack("{s:o}", "architectures", list));
}

bool gpus_list(struct http_call *call)
{
    json_t *list = json_array();

    for (const struct product *gpu = catalogue; gpu < catalogue + catalogue_count; gpu++)
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:i}", "name", gpu->name, "compute_capability",
                            gpu_capability_to_json(gpu->capability), "sm_count", gpu->sm_count));
    return http_reply_json(call, 200, json_pack("{s:o}", "gpus", list));
}

bool openapi_get(struct http_call *call)
{
    return http_reply_file(call, embedded_find(embedded_schema, "openapi.json"));
}
