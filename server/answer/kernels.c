#include "answer/kernels.h"

#include "answer/profile.h"
#include "answer/result.h"
#include "base/fields.h"
#include "base/json_text.h"
#include "model/block_sizes.h"
#include "read/sources.h"

/* Of equally good block sizes, the one nearest to what most kernels start from. */
#define USUAL_THREADS 256

static void add_member(struct text *out, const char *name, json_t *value)
{
    json_text_add(json_text_member(out, name), value ? value : json_null());
    json_decref(value);
}

static json_t *best_block_to_json(const struct scenario *scenario)
{
    struct block_sizes sizes = block_sizes_of(&scenario->gpu, &scenario->launch);
    int threads = block_sizes_nearest(&sizes, USUAL_THREADS);

    if (threads == 0)
        return NULL;
    return json_pack("{s:i, s:i, s:f}", "threads", threads, "blocks_per_sm",
                     sizes.warps_per_sm * WARP_SIZE / threads, "occupancy",
                     (double)sizes.warps_per_sm / arch_max_warps(&scenario->gpu.arch));
}

/* Without a block size there is no result, unless the kernel fails whatever the size. */
static void add_findings(const struct language *language, const struct kernel *kernel,
                         struct scenario *scenario, struct text *out)
{
    bool has_threads = kernel->launch.threads != KERNEL_UNKNOWN;
    int largest = scenario ? occupancy_largest_block(&scenario->gpu, &scenario->launch) : 0;
    bool has_result = scenario && (has_threads || largest == 0);
    struct occupancy result;

    if (has_result) {
        if (!has_threads)
            launch_set_threads(&scenario->launch, 1);
        result = occupancy_of(&scenario->gpu, &scenario->launch);
        result_add_json(language, scenario, &result, json_text_member(out, "result"));
    } else {
        add_member(out, "result", NULL);
    }
    add_member(out, "best_block", scenario ? best_block_to_json(scenario) : NULL);
    add_member(out, "largest_block", fields_integer_or_null(largest, 0));
    add_member(out, "profile",
               sources[kernel->source].knows_profile
                   ? profile_to_json(language, kernel, has_result ? &result : NULL)
                   : NULL);
}

static json_t *launch_with_gpu(const struct kernel *kernel, const struct scenario *scenario)
{
    if (scenario)
        return scenario_to_json(scenario, LAUNCH_FULL);
    json_t *launch = launch_to_json(&kernel->launch, LAUNCH_FULL);

    json_object_set_new(launch, "gpu", json_null());
    return launch;
}

void kernel_add_json(const struct language *language, const struct kernel *kernel, struct text *out)
{
    struct scenario placed = {.launch = kernel->launch};
    struct scenario *scenario = kernel_gpu(kernel, &placed.gpu) ? &placed : NULL;

    text_add(out, "{");
    add_member(out, "name", json_string(kernel->name));
    add_member(out, "display_name",
               json_string(kernel->display_name ? kernel->display_name : kernel->name));
    add_member(out, "source", json_string(sources[kernel->source].name));
    add_member(out, "line", fields_integer_or_null(kernel->line, 0));
    add_member(out, "launch", launch_with_gpu(kernel, scenario));
    add_member(out, "spill_stores", fields_integer_or_null(kernel->spill_stores, KERNEL_UNKNOWN));
    add_member(out, "spill_loads", fields_integer_or_null(kernel->spill_loads, KERNEL_UNKNOWN));
    add_member(out, "stack_bytes", fields_integer_or_null(kernel->stack_bytes, KERNEL_UNKNOWN));
    add_member(out, "approximate", kernel_approximate_fields(kernel));
    add_findings(language, kernel, scenario, out);
    text_add(out, "}");
}
