#include "daemon/api/share_load.h"

#include "base/fields.h"
#include "base/utf8.h"
#include "daemon/api/share_kinds.h"
#include "daemon/store/shares.h"
#include "report/report.h"

#define MEDIUM_CONTENT_BYTES (96 * KIB)

json_t *share_url(const struct http_call *call, const char *id)
{
    return json_sprintf("%s/s/%s", call->base_url, id);
}

json_t *share_to_json(struct http_call *call, json_t *row)
{
    const char *id = fields_get_text(row, "id");
    const struct share_kind *kind = share_kind_find(fields_get_text(row, "kind"));
    json_t *content = fields_get(row, "content");
    json_t *share = json_pack("{s:s, s:o, s:O, s:O, s:O, s:O, s:O, s:n}", //
                              "id", id, "url", share_url(call, id),       //
                              "format", json_object_get(row, "format"),   //
                              "kind", json_object_get(row, "kind"),       //
                              "title", json_object_get(row, "title"),     //
                              "note", json_object_get(row, "note"),       //
                              "created_at", json_object_get(row, "created_at"), "summary");

    if (share && !content)
        return share;
    if (!kind || json_object_set(share, kind->name, content) != 0 ||
        json_object_set_new(share, "result", kind->answer(call, row, share)) != 0) {
        json_decref(share);
        api_stored(call, STORE_FAILED, NULL);
        return NULL;
    }
    json_object_set_new(share, "summary", report_summary(call->language, share));
    return share;
}

bool share_refuse_deleted(struct http_call *call, const char *key)
{
    return problem_set(&call->problem, 410, "deleted", PHRASE(key));
}

/* Each is read in its turn, since even a short source can take much memory to answer. */
bool share_load_row(struct http_call *call, const char *id, const struct sentence *missing,
                    json_t **row)
{
    struct store *store = api_of(call)->store;

    if (!http_take_turn(call, POOL_MEDIUM) ||
        !api_stored(call, store_get_share(store, id, MEDIUM_CONTENT_BYTES, row), missing))
        return false;
    if (fields_get(*row, "content") || fields_get(*row, "deleted_at"))
        return true;
    json_decref(*row);
    return http_take_turn(call, POOL_LARGE) &&
           api_stored(call, store_get_share(store, id, INT64_MAX, row), missing);
}

bool share_load(struct http_call *call, const char *id, json_t **share)
{
    json_t *row;

    id = EXCERPT(id);
    if (!share_load_row(call, id, SENTENCE("problem.no_share", TEXT("id", id)), &row))
        return false;
    bool loaded = fields_get(row, "deleted_at") ? share_refuse_deleted(call, "problem.deleted")
                                                : (*share = share_to_json(call, row)) != NULL;

    json_decref(row);
    return loaded;
}
