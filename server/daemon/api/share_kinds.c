#include "daemon/api/share_kinds.h"

#include "answer/banks.h"
#include "answer/comparison.h"
#include "answer/kernels.h"
#include "answer/layout.h"
#include "answer/result.h"
#include "answer/saved_device.h"
#include "base/fields.h"
#include "contract/run_document.h"
#include "daemon/api/run_files.h"
#include "daemon/api/run_json.h"
#include "daemon/api/run_rows.h"
#include "read/kernel_json.h"

#include <stdio.h>
#include <string.h>

#define MAX_KERNELS 5000
#define MAX_RUNS 12

/* device:0 is another GPU elsewhere, or after an upgrade, so its limits are kept instead. */
static void detach(struct gpu *gpu)
{
    gpu->device_index = -1;
}

static json_t *content_of(const json_t *row)
{
    return json_object_get(row, "content");
}

static json_t *launch_canonical(struct http_call *call, json_t *given)
{
    struct scenario scenario;

    if (!api_read_scenario(call, given, &scenario))
        return NULL;
    detach(&scenario.gpu);
    return scenario_to_json(&scenario, LAUNCH_MINIMAL);
}

static json_t *launch_answer(struct http_call *call, const json_t *row, json_t *share)
{
    struct scenario scenario;

    if (!scenario_from_json(content_of(row), NULL, &scenario, &call->problem))
        return NULL;
    struct occupancy result = occupancy_of(&scenario.gpu, &scenario.launch);

    json_object_set_new(share, "launch", scenario_to_json(&scenario, LAUNCH_FULL));
    return result_to_json(call->language, &scenario, &result);
}

static bool read_comparison(struct http_call *call, const json_t *given, struct comparison *out)
{
    static const char *const names[] = {"launch", "gpus"};
    const struct device_finder devices = api_devices(call);

    return fields_check(given, "comparison", names, COUNT_OF(names), &call->problem) &&
           comparison_from_json(fields_get(given, "launch"), fields_get(given, "gpus"), &devices,
                                out, &call->problem);
}

/* Without `gpus` it stays a comparison of every architecture, those of later releases included. */
static json_t *comparison_canonical(struct http_call *call, json_t *given)
{
    struct comparison comparison;

    if (!read_comparison(call, given, &comparison))
        return NULL;
    json_t *launch = launch_to_json(&comparison.launch, LAUNCH_MINIMAL), *gpus = json_array();

    for (size_t i = 0; i < comparison.count; i++) {
        detach(&comparison.gpus[i]);
        json_array_append_new(gpus, gpu_to_json(&comparison.gpus[i]));
    }
    if (fields_get(fields_get(given, "launch"), "gpu")) {
        json_object_set(launch, "gpu", json_array_get(gpus, 0));
        if (comparison.count > 1)
            json_array_remove(gpus, 0);
    }
    json_t *content =
        json_pack("{s:o, s:O*}", "launch", launch, "gpus", fields_get(given, "gpus") ? gpus : NULL);
    json_decref(gpus);
    return content;
}

static json_t *comparison_answer(struct http_call *call, const json_t *row, json_t *share)
{
    struct comparison comparison;

    (void)share;
    return read_comparison(call, content_of(row), &comparison)
               ? comparison_to_json(call->language, &comparison)
               : NULL;
}

/* Code that cannot be read has no answer to share. */
static bool has_answer(json_t *answer)
{
    bool exists = answer != NULL;

    json_decref(answer);
    return exists;
}

static json_t *layout_canonical(struct http_call *call, json_t *given)
{
    const struct device_finder devices = api_devices(call);
    struct layout_input input;

    if (!layout_input_from_json(given, &devices, &input, &call->problem) ||
        !has_answer(layout_answer(&input, &call->problem)))
        return NULL;
    detach(&input.gpu);
    return layout_input_to_json(&input);
}

static json_t *saved_layout_answer(struct http_call *call, const json_t *row, json_t *share)
{
    struct layout_input input;

    (void)share;
    return layout_input_from_json(content_of(row), NULL, &input, &call->problem)
               ? layout_answer(&input, &call->problem)
               : NULL;
}

static json_t *pattern_canonical(struct http_call *call, json_t *given)
{
    const struct device_finder devices = api_devices(call);
    struct pattern_input input;

    if (!pattern_input_from_json(given, &devices, &input, &call->problem) ||
        !has_answer(pattern_answer(&input, &call->problem)))
        return NULL;
    detach(&input.gpu);
    return pattern_input_to_json(&input);
}

static json_t *saved_pattern_answer(struct http_call *call, const json_t *row, json_t *share)
{
    struct pattern_input input;

    (void)share;
    return pattern_input_from_json(content_of(row), NULL, &input, &call->problem)
               ? pattern_answer(&input, &call->problem)
               : NULL;
}

static json_t *device_canonical(struct http_call *call, json_t *given)
{
    const struct device_finder devices = api_devices(call);

    return saved_device_canonical(given, &devices, &call->problem);
}

static json_t *device_answer(struct http_call *call, const json_t *row, json_t *share)
{
    (void)share;
    return json_pack("{s:[o]}", "devices", saved_device_to_json(call->language, content_of(row)));
}

static json_t *list_canonical(struct http_call *call, const char *name, json_t *given, size_t max,
                              json_t *(*canonical)(struct http_call *call, json_t *item))
{
    if (json_array_size(given) == 0 || json_array_size(given) > max) {
        problem_in_field(&call->problem, name, "invalid_field",
                         SENTENCE("problem.share_list", TEXT("field", name), NUMBER("max", max)));
        return NULL;
    }
    json_t *list = json_array();

    for (size_t i = 0; i < json_array_size(given); i++) {
        if (json_array_append_new(list, canonical(call, json_array_get(given, i))) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *kernel_canonical(struct http_call *call, json_t *given)
{
    struct kernel kernel;

    return saved_kernel_read(given, &kernel, &call->problem) ? saved_kernel_to_json(&kernel) : NULL;
}

static json_t *kernels_canonical(struct http_call *call, json_t *given)
{
    return list_canonical(call, "kernels", given, MAX_KERNELS, kernel_canonical);
}

static json_t *kernels_answer(struct http_call *call, const json_t *row, json_t *share)
{
    struct text text = {0};
    struct kernel kernel;
    json_t *kernels = json_array(), *saved;
    size_t i;

    (void)share;
    json_array_foreach (content_of(row), i, saved) {
        if (saved_kernel_read(saved, &kernel, &call->problem))
            kernel_add_json(call->language, &kernel, &text);
        json_array_append_new(kernels, json_loads(text_string(&text), 0, NULL));
        text_free(&text);
    }
    return json_pack("{s:o}", "kernels", kernels);
}

/* The run's whole document is kept, so the share outlives the run. An export holds such documents.
 */
static json_t *run_canonical(struct http_call *call, json_t *given)
{
    json_t *row, *document = NULL;
    char id[HTTP_MAX_PATH_PARAMETER_BYTES];

    if (json_is_object(given) && !call->is_owner) {
        problem_in_field(&call->problem, "runs", "invalid_field", PHRASE("problem.runs_by_id"));
        return NULL;
    }
    if (json_is_object(given)) {
        if (!run_files_check(given, &call->problem))
            return NULL;
        run_document_trim_result(given);
        return json_incref(given);
    }
    if (json_is_string(given))
        snprintf(id, sizeof id, "%s", json_string_value(given));
    else
        snprintf(id, sizeof id, "%" JSON_INTEGER_FORMAT, json_integer_value(given));
    if (!run_rows_load(call, id, &row))
        return NULL;
    if (run_rows_has_result(row))
        run_document_trim_result(document = run_rows_document(row));
    else
        problem_set(&call->problem, 409, "no_result", PHRASE("problem.no_result"));
    json_decref(row);
    return document;
}

static json_t *runs_canonical(struct http_call *call, json_t *given)
{
    return list_canonical(call, "runs", given, MAX_RUNS, run_canonical);
}

/* Saying a run in another language changes its texts in place, and the content must stay as it is.
 */
static json_t *runs_answer(struct http_call *call, const json_t *row, json_t *share)
{
    json_t *runs = json_array(), *copy = json_deep_copy(row), *run;

    (void)share;
    for (size_t i = 0; (run = run_rows_of_share(copy, i)); i++) {
        json_array_append_new(runs, run_to_json(call, run));
        json_decref(run);
    }
    json_decref(copy);
    return json_pack("{s:o}", "runs", runs);
}

const struct share_kind share_kinds[SHARE_KIND_COUNT] = {
    {"launch", launch_canonical, launch_answer},
    {"comparison", comparison_canonical, comparison_answer},
    {"layout", layout_canonical, saved_layout_answer},
    {"pattern", pattern_canonical, saved_pattern_answer},
    {"device", device_canonical, device_answer},
    {"kernels", kernels_canonical, kernels_answer},
    {"runs", runs_canonical, runs_answer},
};

const struct share_kind *share_kind_find(const char *name)
{
    for (size_t i = 0; name && i < SHARE_KIND_COUNT; i++)
        if (strcmp(share_kinds[i].name, name) == 0)
            return &share_kinds[i];
    return NULL;
}
