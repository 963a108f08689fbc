/* Launches: alone, across GPUs, and as a table of kernels. */
#include "answer/advice.h"
#include "answer/waves.h"
#include "report/describe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *gpu_name(const json_t *launch)
{
    return text_at(launch, json_is_object(value_at(launch, "gpu")) ? "gpu.name" : "gpu");
}

/* The fields that are not at their defaults, with sizes to the byte. */
static void add_inputs(const struct describer *d, const struct launch *launch)
{
    json_t *fields = launch_to_json(launch, LAUNCH_MINIMAL), *value;
    const char *name;

    json_object_foreach (fields, name, value) {
        const json_t *dims =
            value_at(fields, strcmp(name, "grid") == 0 ? "grid_dims" : "block_dims");
        bool is_shape = dims && (strcmp(name, "threads") == 0 || strcmp(name, "grid") == 0);
        char key[64];

        snprintf(key, sizeof key, "page.field.%s", name);
        if (text_ends_with(name, "_shared"))
            describe_input(
                d, key,
                describe_say(d, SENTENCE("report.bytes", NUMBER("n", json_integer_value(value)))));
        else if (!json_is_array(value))
            describe_input(d, key, describe_value(d, is_shape ? dims : value, NULL));
    }
    json_decref(fields);
}

static json_t *say_launch(const struct describer *d, const char *key, const char *gpu,
                          const struct launch *launch)
{
    return describe_say(
        d, SENTENCE(key, TEXT("gpu", gpu), NUMBER("threads", launch->threads),
                    NUMBER("registers", launch->registers),
                    NUMBER("shared", launch->static_shared + launch_dynamic_bytes(launch))));
}

static void add_limits(const struct describer *d, const json_t *result)
{
    json_t *limits = value_at(result, "limits"), *limit;
    const char *name;
    double most = 1;

    json_object_foreach (limits, name, limit)
        most = fmax(most, fmin(json_number_value(limit), number_at(limits, "blocks")));
    describe_chart(d, "page.limits");
    json_object_foreach (limits, name, limit) {
        char key[64];

        snprintf(key, sizeof key, "report.limit.%s", name);
        if (!json_is_null(limit))
            describe_bar(d, describe_phrase(d, key), json_number_value(limit) / most,
                         describe_value(d, limit, NULL),
                         json_number_value(limit) == number_at(result, "blocks_per_sm"));
    }
}

static void add_advice(const struct describer *d, const struct scenario *scenario)
{
    struct occupancy result = occupancy_of(&scenario->gpu, &scenario->launch);
    json_t *advice = advice_to_json(d->language, scenario, &result);
    json_t *waves = waves_to_json(d->language, scenario, &result);

    describe_reasons(d, value_at(advice, "advice"));
    describe_reason(d, text_at(advice, "headroom.message"));
    if (value_at(waves, "count")) {
        describe_reason(d, text_at(waves, "message"));
        describe_reason(d, text_at(waves, "detail"));
    } else if (result.blocks_per_sm > 0 && scenario->launch.grid != LAUNCH_UNSET) {
        describe_reason(d, language_template(d->language, "report.no_sm_count"));
    }
    json_decref(advice);
    json_decref(waves);
}

void describe_launch(const struct describer *d, const json_t *content, const json_t *result)
{
    struct scenario scenario;

    if (!scenario_from_json(content, NULL, &scenario, &(struct problem){d->language}))
        return;
    describe_set(d, "subject", say_launch(d, "report.launch", gpu_name(content), &scenario.launch));
    describe_set(d, "figure", describe_percent(number_at(result, "occupancy")));
    describe_set(d, "answer", json_string(text_at(result, "verdict")));
    describe_set(d, "is_bad", json_boolean(value_at(result, "failure")));
    describe_reason(d, text_at(result, "failure.message"));
    add_advice(d, &scenario);
    describe_reasons(d, value_at(result, "notes"));
    describe_input(d, "page.field.gpu", json_string(gpu_name(content)));
    add_inputs(d, &scenario.launch);
    add_limits(d, result);
}

static json_t *why(const json_t *result)
{
    return json_string(
        text_at(result, value_at(result, "failure") ? "failure.message" : "verdict"));
}

void describe_comparison(const struct describer *d, const json_t *content, const json_t *result)
{
    static const char *const columns[] = {"page.field.gpu", "report.occupancy", "report.answer",
                                          NULL};
    const json_t *rows = value_at(result, "results");
    size_t count = json_array_size(rows), runs = 0;
    bool is_chosen = value_at(content, "gpus") != NULL;
    struct launch launch = launch_defaults;

    launch_part_from_json(value_at(content, "launch"), &launch, &(struct problem){d->language});
    add_inputs(d, &launch);
    describe_table(d, columns, count);
    describe_chart(d, "report.occupancy");
    for (size_t i = 0; i < count; i++) {
        /* Of all the architectures, the newest matter most. */
        const json_t *row = json_array_get(rows, is_chosen ? i : count - 1 - i);
        double occupancy = number_at(row, "result.occupancy");

        if (occupancy == 0 && runs == i)
            json_array_append_new(
                value_at(d->report, "reasons"),
                describe_say(d, SENTENCE("report.fails_on", TEXT("gpu", text_at(row, "name")),
                                         TEXT("reason", text_at(row, "result.failure.message")))));
        runs += occupancy > 0;
        describe_row(d, json_pack("[s, o, o]", text_at(row, "name"), describe_percent(occupancy),
                                  why(value_at(row, "result"))));
        describe_bar(d, json_string(text_at(row, "name")), occupancy, describe_percent(occupancy),
                     occupancy == 0);
    }
    describe_set(d, "subject", say_launch(d, "report.launch_anywhere", "", &launch));
    describe_set(d, "figure", json_sprintf("%zu / %zu", runs, count));
    describe_set(d, "answer",
                 describe_say(d, SENTENCE("report.comparison", NUMBER("runs", runs),
                                          NUMBER("count", count))));
    describe_set(d, "is_bad", json_boolean(runs == 0));
}

enum trouble {
    FAILS,
    SPILLS,
    NONE,
    TROUBLE_COUNT
};

static enum trouble trouble_of(const json_t *kernel)
{
    if (value_at(kernel, "result.failure"))
        return FAILS;
    return number_at(kernel, "spill_stores") + number_at(kernel, "spill_loads") > 0 ? SPILLS : NONE;
}

static json_t *occupancy_cell(const struct describer *d, const json_t *kernel)
{
    if (trouble_of(kernel) == FAILS)
        return why(value_at(kernel, "result"));
    if (value_at(kernel, "result"))
        return describe_say(d, SENTENCE("report.at_block",
                                        NUMBER("occupancy", number_at(kernel, "result.occupancy")),
                                        NUMBER("threads", number_at(kernel, "launch.threads"))));
    if (!value_at(kernel, "best_block"))
        return describe_value(d, NULL, NULL);
    return describe_say(d, SENTENCE("report.at_best",
                                    NUMBER("occupancy", number_at(kernel, "best_block.occupancy")),
                                    NUMBER("threads", number_at(kernel, "best_block.threads"))));
}

static void add_kernel(const struct describer *d, const json_t *kernel)
{
    const json_t *name = value_at(kernel, "display_name");
    double registers = number_at(kernel, "launch.registers");

    describe_row(d, json_pack("[o, o, o, o, o, o]", describe_value(d, name, NULL),
                              describe_value(d, value_at(kernel, "launch.gpu"), NULL),
                              describe_number(d, registers, NULL),
                              describe_number(d,
                                              number_at(kernel, "launch.static_shared") +
                                                  number_at(kernel, "launch.dynamic_shared"),
                                              NULL),
                              describe_value(d, value_at(kernel, "spill_stores"), NULL),
                              occupancy_cell(d, kernel)));
    describe_bar(
        d, json_sprintf("%s %s", text_at(kernel, "launch.gpu"), text_at(kernel, "display_name")),
        registers / UINT8_MAX, describe_number(d, registers, NULL), trouble_of(kernel) != NONE);
}

void describe_kernels(const struct describer *d, const json_t *content, const json_t *result)
{
    static const char *const columns[] = {"report.kernel",
                                          "page.field.gpu",
                                          "report.limit.registers",
                                          "report.shared_bytes",
                                          "report.spilled_bytes",
                                          "report.occupancy",
                                          NULL};
    const json_t *kernels = value_at(result, "kernels");
    size_t count = json_array_size(content), tally[TROUBLE_COUNT] = {0}, shown = 0;

    describe_table(d, columns, count);
    describe_chart(d, "page.field.registers");
    for (enum trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++) {
        for (size_t i = 0; i < count; i++) {
            if (trouble_of(json_array_get(kernels, i)) != trouble)
                continue;
            tally[trouble]++;
            if (shown++ < DESCRIBE_MAX_ROWS)
                add_kernel(d, json_array_get(kernels, i));
        }
    }
    describe_set(
        d, "subject",
        describe_say(d, SENTENCE("report.read_from",
                                 TEXT("tool", text_at(json_array_get(kernels, 0), "source")))));
    describe_set(d, "figure", describe_number(d, (double)count, NULL));
    describe_set(
        d, "answer",
        describe_say(d, SENTENCE(tally[NONE] == count ? "report.kernels_fine" : "report.kernels",
                                 NUMBER("count", count), NUMBER("fails", tally[FAILS]),
                                 NUMBER("spills", tally[SPILLS]))));
    describe_set(d, "is_bad", json_boolean(tally[FAILS] > 0));
}
