#include "daemon/api/run_json.h"

#include "base/fields.h"
#include "base/phrasebook.h"
#include "contract/reason.h"
#include "daemon/api/run_rows.h"
#include "daemon/jobs/queue.h"
#include "daemon/store/runs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const from_row[] = {"id",         "probe",      "device",     "parameters",
                                       "status",     "progress",   "source",     "part_of",
                                       "created_at", "started_at", "finished_at"};
static const char *const from_summary[] = {"figures", "figure_labels", "verdict", "conclusive",
                                           "environment"};

static bool run_is_active(const json_t *run)
{
    const char *status = fields_get_text(run, "status");

    return status && (strcmp(status, "queued") == 0 || strcmp(status, "running") == 0);
}

/* An active row whose job has left the queue either ended just now, or could not be saved. */
static void catch_up(const struct api *api, json_t *row)
{
    int64_t id = json_integer_value(json_object_get(row, "id"));
    json_t *latest = NULL;
    double progress;

    if (queue_progress(api->queue, id, &progress)) {
        json_object_set_new(row, "progress", json_real(progress));
        return;
    }
    if (store_get_run(api->store, id, &latest) != STORE_OK)
        return;
    json_object_update_existing(row, latest);
    json_decref(latest);
    if (json_object_get(row, "results") && store_get_run_parts(api->store, id, &latest) == STORE_OK)
        json_object_set_new(row, "results", latest);
    if (run_is_active(row)) {
        json_object_set_new(row, "status", json_string("failed"));
        json_object_set_new(row, "error", job_not_saved());
    }
}

static void copy_members(json_t *to, const json_t *from, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        json_t *value = json_object_get(from, names[i]);

        json_object_set(to, names[i], value ? value : json_null());
    }
}

static json_t *without_parts(const struct language *language, const json_t *row)
{
    const json_t *summary = json_object_get(row, "summary");
    json_t *run = json_object(), *result = json_object();

    copy_members(result, summary, from_summary, COUNT_OF(from_summary));
    if (json_object_get(row, "series"))
        json_object_set(result, "series", json_object_get(row, "series"));
    if (json_object_get(summary, "omitted_plots"))
        json_object_set(result, "omitted_plots", json_object_get(summary, "omitted_plots"));
    phrasebook_translate(json_object_get(summary, "sentences"), language, result);

    copy_members(run, row, from_row, COUNT_OF(from_row));
    json_object_set_new(run, "error", reason_say(json_object_get(row, "error"), language));
    json_object_update_new(run, result);
    return run;
}

json_t *run_to_json(struct http_call *call, json_t *row)
{
    /* A read-only daemon has no jobs, so an active run is another daemon's. */
    if (run_is_active(row) && !call->is_read_only)
        catch_up(api_of(call), row);
    json_t *run = without_parts(call->language, row), *parts = json_object_get(row, "results");

    if (parts)
        json_object_set_new(run, "results", json_array());
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_array_append_new(json_object_get(run, "results"),
                              without_parts(call->language, json_array_get(parts, i)));
    return run;
}

bool run_reply(struct http_call *call, const char *id, int active_status, int ended_status)
{
    json_t *row;

    if (!run_rows_load(call, id, &row))
        return false;
    json_t *run = run_to_json(call, row);

    json_decref(row);
    return http_reply_json(call, run_is_active(run) ? active_status : ended_status, run);
}

bool run_reply_new(struct http_call *call, int64_t id, int active_status, int ended_status)
{
    char id_text[24];

    snprintf(id_text, sizeof id_text, "%" PRId64, id);
    http_reply_header(call, "Location", "%s" API_ROOT "/runs/%s", call->base_url, id_text);
    return run_reply(call, id_text, active_status, ended_status);
}
