#include "daemon/api/run_files.h"

#include "base/fields.h"
#include "base/utf8.h"
#include "contract/run_document.h"
#include "daemon/api/run_json.h"
#include "daemon/api/run_rows.h"
#include "daemon/jobs/finished_run.h"
#include "report/run_csv.h"

/* On success the caller releases *row. */
static bool start_download(struct http_call *call, const char *ending, json_t **row)
{
    if (!run_rows_load(call, call->path_parameter, row))
        return false;
    if (!run_rows_has_result(*row)) {
        json_decref(*row);
        return problem_set(&call->problem, 409, "no_result", PHRASE("problem.no_result"));
    }
    const json_t *id = json_object_get(*row, "id");

    if (json_is_string(id))
        http_reply_header(call, "Content-Disposition", "attachment; filename=\"warpfit-%s.%s\"",
                          json_string_value(id), ending);
    else
        http_reply_header(call, "Content-Disposition", "attachment; filename=\"warpfit-%lld.%s\"",
                          json_integer_value(id), ending);
    return true;
}

bool run_files_csv(struct http_call *call)
{
    json_t *row;

    if (!start_download(call, "csv", &row))
        return false;
    json_t *run = run_to_json(call, row);

    run_csv_add(run, &call->reply.body);
    json_decref(run);
    json_decref(row);
    call->reply.status = 200;
    call->reply.content_type = "text/csv; charset=utf-8";
    return true;
}

bool run_files_json(struct http_call *call)
{
    json_t *row;

    if (!start_download(call, "json", &row))
        return false;
    json_t *document = run_rows_document(row);

    json_decref(row);
    return http_reply_json(call, 200, document);
}

bool run_files_check(json_t *document, struct problem *problem)
{
    run_document_omit_later_plots(document);
    const char *failure = fields_get_text(json_object_get(document, "error"), "message");
    const char *fault = run_document_fault_in_result(document);

    if (failure)
        return problem_set(problem, 400, "invalid_document",
                           SENTENCE("problem.failed_document", TEXT("message", EXCERPT(failure))));
    if (run_document_have_later_format(document))
        return problem_in_field(problem, "format", "invalid_document",
                                PHRASE("problem.later_document"));
    return !fault || problem_in_field(problem, fault, "invalid_document",
                                      SENTENCE("problem.invalid_document", TEXT("member", fault)));
}

bool run_files_import(struct http_call *call)
{
    int64_t id;

    if (!run_files_check(call->json, &call->problem))
        return false;
    run_document_trim_result(call->json);
    if (!api_stored(call, finished_run_import(api_of(call)->store, call->json, &id), NULL))
        return false;
    return run_reply_new(call, id, 201, 201);
}
