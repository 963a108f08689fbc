#include "answer/comparison.h"

#include "answer/result.h"
#include "answer/waves.h"
#include "base/fields.h"
#include "model/waves.h"

#include <string.h>

static bool is_listed(const struct comparison *comparison, const struct gpu *gpu)
{
    for (size_t i = 0; i < comparison->count && gpu->kind != GPU_DEVICE; i++)
        if (comparison->gpus[i].kind == gpu->kind && !strcmp(comparison->gpus[i].name, gpu->name))
            return true;
    return false;
}

static void add(struct comparison *comparison, const struct gpu *gpu)
{
    if (!is_listed(comparison, gpu))
        comparison->gpus[comparison->count++] = *gpu;
}

/* A new list of the names in a text, or the list itself. */
static json_t *as_list(const json_t *gpus)
{
    const char *rest = json_string_value(gpus);

    if (!rest)
        return json_incref((json_t *)gpus);
    if (rest[0] == '[')
        return json_loads(rest, JSON_REJECT_DUPLICATES, NULL);
    json_t *list = json_array();
    while (*(rest += strspn(rest, ", "))) {
        json_array_append_new(list, json_stringn(rest, strcspn(rest, ",")));
        rest += strcspn(rest, ",");
    }
    return list;
}

static bool add_named(const json_t *gpus, const struct device_finder *devices,
                      struct comparison *comparison, struct problem *problem)
{
    json_t *list = as_list(gpus);
    size_t count = json_array_size(list);
    bool ok = (count > 0 && count < COMPARISON_MAX_GPUS) ||
              problem_invalid(problem, "gpus", gpus,
                              SENTENCE("expected.gpus", NUMBER("max", COMPARISON_MAX_GPUS - 1)));

    for (size_t i = 0; ok && i < count; i++) {
        struct gpu gpu;

        ok = gpu_from_json(json_array_get(list, i), devices, &gpu, problem);
        if (ok)
            add(comparison, &gpu);
    }
    json_decref(list);
    return ok;
}

bool comparison_from_json(const json_t *launch, const json_t *gpus,
                          const struct device_finder *devices, struct comparison *comparison,
                          struct problem *problem)
{
    struct scenario first = {.launch = launch_defaults};
    bool has_gpu = json_object_get(launch, "gpu") != NULL;

    if (has_gpu ? !scenario_from_json(launch, devices, &first, problem)
                : !launch_from_json(launch, &first.launch, problem))
        return false;
    comparison->launch = first.launch;
    comparison->count = 0;
    if (has_gpu)
        add(comparison, &first.gpu);
    if (gpus)
        return add_named(gpus, devices, comparison, problem);
    for (size_t i = 0; i < arch_count; i++) {
        gpu_of_arch(&first.gpu, &arch_table[i], 0);
        add(comparison, &first.gpu);
    }
    return true;
}

static json_t *row_to_json(const struct language *language, const struct scenario *scenario)
{
    const struct gpu *gpu = &scenario->gpu;
    struct occupancy result = occupancy_of(gpu, &scenario->launch);

    return json_pack("{s:o, s:s, s:o, s:s, s:o, s:o, s:o}",                         //
                     "gpu", gpu_to_json(gpu),                                       //
                     "name", gpu->name,                                             //
                     "compute_capability", gpu_capability_to_json(gpu->capability), //
                     "family", gpu->arch.family,                                    //
                     "sm_count", fields_integer_or_null(waves_sm_count(gpu, &scenario->launch), 0),
                     "result", result_to_json(language, scenario, &result), //
                     "waves", waves_to_json(language, scenario, &result));
}

json_t *comparison_to_json(const struct language *language, const struct comparison *comparison)
{
    json_t *results = json_array();

    for (size_t i = 0; i < comparison->count; i++)
        json_array_append_new(
            results,
            row_to_json(language, &(struct scenario){comparison->gpus[i], comparison->launch}));
    return json_pack("{s:o, s:o}", "launch", launch_to_json(&comparison->launch, LAUNCH_FULL),
                     "results", results);
}
