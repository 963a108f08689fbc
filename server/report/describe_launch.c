/* Launches: alone, and across GPUs. */
#include "answer/answer.h"
#include "base/json_text.h"
#include "contract/launch_json.h"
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

static void add_advice(const struct describer *d, const json_t *launch)
{
    struct text text = {0};

    answer_analysis(&(struct question){launch, .problem = &(struct problem){d->language}}, &text);
    json_t *advice = json_text_take_value(&text), *waves = value_at(advice, "waves");

    describe_reasons(d, value_at(advice, "advice"));
    describe_reason(d, text_at(advice, "headroom.message"));
    if (value_at(waves, "count")) {
        describe_reason(d, text_at(waves, "message"));
        describe_reason(d, text_at(waves, "detail"));
    } else if (number_at(advice, "result.blocks_per_sm") > 0 && value_at(launch, "grid")) {
        describe_reason(d, language_template(d->language, "report.no_sm_count"));
    }
    json_decref(advice);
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
    add_advice(d, content);
    describe_reasons(d, value_at(result, "notes"));
    describe_input(d, "page.field.gpu", json_string(gpu_name(content)));
    add_inputs(d, &scenario.launch);
    add_limits(d, result);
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
        const char *why =
            value_at(row, "result.failure") ? "result.failure.message" : "result.verdict";

        if (occupancy == 0 && runs == i)
            json_array_append_new(
                value_at(d->report, "reasons"),
                describe_say(d, SENTENCE("report.fails_on", TEXT("gpu", text_at(row, "name")),
                                         TEXT("reason", text_at(row, "result.failure.message")))));
        runs += occupancy > 0;
        describe_row(d, json_pack("[s, o, s]", text_at(row, "name"), describe_percent(occupancy),
                                  text_at(row, why)));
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
