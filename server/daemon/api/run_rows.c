#include "daemon/api/run_rows.h"

#include "base/fields.h"
#include "base/quantity.h"
#include "base/utf8.h"
#include "contract/probe_table.h"
#include "contract/reason.h"
#include "daemon/api/share_load.h"
#include "daemon/store/runs.h"
#include "daemon/store/shares.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECORDED_ID "recorded"
#define SAVED_PREFIX "saved-"

/* Takes the id's reference. */
static json_t *row_of(json_t *document, json_t *id, const char *source, const char *whole,
                      json_t *time)
{
    json_t *summary = json_copy(document),
           *error = reason_from_worker(json_object_get(document, "error"));

    json_object_del(summary, "series");
    json_object_del(summary, "results");
    return json_pack("{s:o, s:O, s:O, s:s, s:s?, s:s, s:o?, s:i, s:O, s:O, s:O?, s:o}",  //
                     "id", id, "probe", json_object_get(document, "probe"),              //
                     "parameters", json_object_get(document, "parameters"),              //
                     "source", source, "part_of", whole,                                 //
                     "status", error ? "failed" : "done", "error", error, "progress", 1, //
                     "created_at", time, "finished_at", time,                            //
                     "series", json_object_get(document, "series"), "summary", summary);
}

static json_t *row_with_parts(json_t *document, const char *id, const char *source, json_t *time)
{
    json_t *row = row_of(document, json_string(id), source, NULL, time), *part;
    size_t i;

    if (json_object_get(document, "results"))
        json_object_set_new(row, "results", json_array());
    json_array_foreach (json_object_get(document, "results"), i, part)
        json_array_append_new(json_object_get(row, "results"),
                              row_of(part,
                                     json_sprintf("%s-%s", id, fields_get_text(part, "probe")),
                                     source, id, time));
    return row;
}

json_t *run_rows_of_share(const json_t *share_row, size_t place)
{
    json_t *document = json_array_get(json_object_get(share_row, "content"), place);
    char id[64];

    snprintf(id, sizeof id, SAVED_PREFIX "%s-%zu", fields_get_text(share_row, "id"), place);
    return row_with_parts(document, id, "saved", json_object_get(share_row, "created_at"));
}

/* Picks the run itself or one of its parts, and releases the rest. */
static enum store_status pick(json_t *whole, const char *id, json_t **row)
{
    const json_t *parts = json_object_get(whole, "results");

    *row = NULL;
    for (size_t i = 0; whole && i <= json_array_size(parts) && !*row; i++) {
        json_t *candidate = i == 0 ? whole : json_array_get(parts, i - 1);

        if (strcmp(fields_get_text(candidate, "id"), id) == 0)
            *row = json_incref(candidate);
    }
    json_decref(whole);
    return *row ? STORE_OK : STORE_NOT_FOUND;
}

/* It is parsed for each request, so that an idle daemon does not hold it. */
static enum store_status load_recorded(const char *id, json_t **row)
{
    json_t *document = json_loads(embedded_find(embedded_data, "h100.json")->data, 0, NULL);
    json_t *time = json_object_get(json_object_get(document, "environment"), "measured_at");
    enum store_status status =
        pick(row_with_parts(document, RECORDED_ID, "recorded", time), id, row);

    json_decref(document);
    return status;
}

/* The id is saved-SHARE-PLACE, or that and a part's probe. */
static bool load_saved(struct http_call *call, const char *id, const struct sentence *missing,
                       json_t **row)
{
    const char *rest = id + strlen(SAVED_PREFIX);
    char share_id[SHARE_ID_LENGTH + 1];
    json_t *share, *whole = NULL;

    snprintf(share_id, sizeof share_id, "%.*s", SHARE_ID_LENGTH, rest);
    if (!share_load_row(call, EXCERPT(share_id), missing, &share))
        return false;
    if (strlen(rest) > sizeof share_id && strcmp(fields_get_text(share, "kind"), "runs") == 0)
        whole = run_rows_of_share(share, strtoul(rest + sizeof share_id, NULL, 10));
    json_decref(share);
    return api_stored(call, pick(whole, id, row), missing);
}

/* The parts are read second, so a run that shows as ended has them all. */
static enum store_status load_stored(struct store *store, const char *id, json_t **row)
{
    json_t *parts = NULL;
    int64_t number;

    if (!quantity_parse_count(id, &number))
        return STORE_NOT_FOUND;
    enum store_status status = store_get_run(store, number, row);
    if (status != STORE_OK || strcmp(fields_get_text(*row, "probe"), probe_all.name) != 0)
        return status;
    status = store_get_run_parts(store, number, &parts);
    if (status == STORE_OK)
        json_object_set_new(*row, "results", parts);
    else
        json_decref(*row);
    return status;
}

bool run_rows_load(struct http_call *call, const char *id, json_t **row)
{
    const struct sentence *missing = SENTENCE("problem.no_run", TEXT("id", EXCERPT(id)));

    if (text_starts_with(id, SAVED_PREFIX))
        return load_saved(call, id, missing, row);
    return api_stored(call,
                      text_starts_with(id, RECORDED_ID) ? load_recorded(id, row)
                                                        : load_stored(api_of(call)->store, id, row),
                      missing);
}

bool run_rows_has_result(const json_t *row)
{
    return strcmp(fields_get_text(row, "status"), "done") == 0;
}

static json_t *document_without_parts(const json_t *row)
{
    json_t *summary = json_object_get(row, "summary");

    if (!run_rows_has_result(row))
        return json_pack("{s:O, s:O, s:o}", "probe", json_object_get(row, "probe"), "parameters",
                         json_object_get(row, "parameters"), "error",
                         reason_say(json_object_get(row, "error"), language_english()));
    json_t *document = json_copy(summary);
    json_object_set(document, "series", json_object_get(row, "series"));
    return document;
}

json_t *run_rows_document(const json_t *row)
{
    json_t *document = document_without_parts(row), *rows = json_object_get(row, "results");

    if (rows)
        json_object_set_new(document, "results", json_array());
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(json_object_get(document, "results"),
                              document_without_parts(json_array_get(rows, i)));
    return document;
}
