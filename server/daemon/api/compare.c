#include "daemon/api/compare.h"

#include "answer/comparison.h"
#include "base/fields.h"
#include "daemon/api/api.h"
#include "model/heatmap.h"

static bool reply_with_comparison(struct http_call *call, const json_t *launch, const json_t *gpus)
{
    const struct device_finder devices = api_devices(call);
    struct comparison comparison;

    return comparison_from_json(launch, gpus, &devices, &comparison, &call->problem) &&
           http_reply_json(call, 200, comparison_to_json(call->language, &comparison));
}

bool compare_get(struct http_call *call)
{
    json_t *gpus = json_incref(json_object_get(call->query, "gpus"));

    json_object_del(call->query, "gpus");
    bool replied = reply_with_comparison(call, call->query, gpus);
    json_decref(gpus);
    return replied;
}

bool compare_post(struct http_call *call)
{
    static const char *const names[] = {"launch", "gpus"};

    return fields_check(call->json, "body", names, COUNT_OF(names), &call->problem) &&
           reply_with_comparison(call, fields_get(call->json, "launch"),
                                 fields_get(call->json, "gpus"));
}

/* Each column's value times its warps per block. */
static json_t *times_warps(const int *values, int columns)
{
    json_t *list = json_array();

    for (int column = 0; column < columns; column++)
        json_array_append_new(list,
                              json_integer((column + 1) * (values ? values[column] : WARP_SIZE)));
    return list;
}

bool compare_heatmap(struct http_call *call)
{
    struct scenario scenario;

    if (!api_read_scenario(call, call->query, &scenario))
        return false;
    const struct gpu *gpu = &scenario.gpu;
    json_t *from = json_array(), *to = json_array(), *blocks = json_array(), *warps = json_array();
    int columns = heatmap_columns(gpu);

    for (struct heatmap_row row = {0}; row.to < gpu->arch.max_registers_per_thread;) {
        row = heatmap_row_from(gpu, &scenario.launch, row.to + 1);
        json_array_append_new(from, json_integer(row.from));
        json_array_append_new(to, json_integer(row.to));
        json_array_append_new(blocks, fields_integers(row.blocks_per_sm, (size_t)columns));
        json_array_append_new(warps, times_warps(row.blocks_per_sm, columns));
    }
    return http_reply_json(call, 200,
                           json_pack("{s:i, s:o, s:{s:o, s:o}, s:o, s:o}",           //
                                     "max_warps_per_sm", arch_max_warps(&gpu->arch), //
                                     "threads", times_warps(NULL, columns),          //
                                     "registers", "from", from, "to", to,            //
                                     "blocks_per_sm", blocks, "warps_per_sm", warps));
}
