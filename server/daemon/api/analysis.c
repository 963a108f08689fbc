#include "daemon/api/analysis.h"

#include "answer/advice.h"
#include "answer/result.h"
#include "answer/waves.h"
#include "base/fields.h"
#include "daemon/api/api.h"
#include "model/sweep.h"
#include "model/waves.h"

static json_t *describe_gpu(const struct scenario *scenario)
{
    static const char *const kinds[] = {[GPU_ARCHITECTURE] = "architecture",
                                        [GPU_CATALOGUE] = "catalogue",
                                        [GPU_DEVICE] = "device"};
    const struct gpu *gpu = &scenario->gpu;

    return gpu_add_limits(
        json_pack("{s:s, s:s, s:o, s:o, s:s, s:o, s:i, s:i, s:i}",               //
                  "name", gpu->name,                                             //
                  "kind", kinds[gpu->kind],                                      //
                  "architecture", json_sprintf("sm_%d", gpu->arch.capability),   //
                  "compute_capability", gpu_capability_to_json(gpu->capability), //
                  "family", gpu->arch.family,                                    //
                  "sm_count", fields_integer_or_null(waves_sm_count(gpu, &scenario->launch), 0),
                  "max_warps_per_sm", arch_max_warps(&gpu->arch),                 //
                  "max_registers_per_thread", gpu->arch.max_registers_per_thread, //
                  "max_static_shared", gpu_max_static_shared(gpu)),
        &gpu->arch);
}

static json_t *allocation_to_json(const struct arch *arch, const struct allocation *block)
{
    return json_pack("{s:I, s:I, s:o, s:I, s:I, s:I, s:I, s:I}",            //
                     "warps_per_block", (json_int_t)block->warps_per_block, //
                     "partitions", (json_int_t)block->partitions,           //
                     "registers_per_warp",
                     arch->registers_per_block ? json_null()
                                               : json_integer(block->registers_per_warp),
                     "registers_per_block", (json_int_t)block->registers_per_block, //
                     "shared_requested", (json_int_t)block->shared_requested,       //
                     "shared_overhead", (json_int_t)block->shared_overhead,         //
                     "shared_per_block", (json_int_t)block->shared_per_block,       //
                     "shared_capacity", (json_int_t)block->shared_capacity);
}

static json_t *sweep_to_json(const struct scenario *scenario, enum sweep_axis axis)
{
    json_t *from = json_array(), *to = json_array(), *blocks = json_array(), *warps = json_array();
    struct sweep sweep;

    sweep_of(&scenario->gpu, &scenario->launch, axis, &sweep);
    for (const struct step *step = sweep.steps; step < sweep.steps + sweep.count; step++) {
        json_array_append_new(from, json_integer(step->from));
        json_array_append_new(to, json_integer(step->to));
        json_array_append_new(blocks, json_integer(step->blocks_per_sm));
        json_array_append_new(warps, json_integer(step->warps_per_sm));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "from", from, "to", to, "blocks_per_sm", blocks,
                     "warps_per_sm", warps);
}

bool analysis_get(struct http_call *call)
{
    struct scenario scenario;

    if (!api_read_scenario(call, call->json ? call->json : call->query, &scenario))
        return false;
    struct occupancy result = occupancy_of(&scenario.gpu, &scenario.launch);
    json_t *analysis =
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:{s:o, s:o, s:o}}",                           //
                  "launch", scenario_to_json(&scenario, LAUNCH_FULL),                       //
                  "gpu", describe_gpu(&scenario),                                           //
                  "result", result_to_json(call->language, &scenario, &result),             //
                  "allocation", allocation_to_json(&scenario.gpu.arch, &result.allocation), //
                  "waves", waves_to_json(call->language, &scenario, &result),               //
                  "sweeps", "threads", sweep_to_json(&scenario, SWEEP_THREADS),             //
                  "registers", sweep_to_json(&scenario, SWEEP_REGISTERS),                   //
                  "shared", sweep_to_json(&scenario, SWEEP_SHARED));

    json_object_update_new(analysis, advice_to_json(call->language, &scenario, &result));
    return http_reply_json(call, 200, analysis);
}
