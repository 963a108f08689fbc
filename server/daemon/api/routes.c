/* Every route and its policy. schema/openapi.json describes those under /api/v1. */
#include "daemon/api/routes.h"

#include "daemon/api/api.h"
#include "daemon/api/devices.h"
#include "daemon/api/metrics.h"
#include "daemon/api/page.h"
#include "daemon/api/profile.h"
#include "daemon/api/run_files.h"
#include "daemon/api/runs.h"
#include "daemon/api/service.h"
#include "daemon/api/shares.h"
#include "read/paste.h"

/* A route that only works something out, for anyone. */
#define ANSWER(function) api_answer, ACCESS_READ, .answer = (function)

const struct http_route api_routes[] = {
    {"GET", API_ROOT "/occupancy", ANSWER(answer_occupancy), .query = HTTP_ANY_QUERY},
    {"GET", API_ROOT "/analysis", ANSWER(answer_analysis), .query = HTTP_ANY_QUERY},
    {"POST", API_ROOT "/analysis", ANSWER(answer_analysis), .max_body_bytes = 32 * KIB},
    {"POST", API_ROOT "/occupancy/batch", ANSWER(answer_batch), .max_body_bytes = 4 * MIB,
     BODY_JSON_TEXT, .pool = POOL_SMALL},
    {"GET", API_ROOT "/compare", ANSWER(answer_flat_comparison), .query = HTTP_ANY_QUERY,
     .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/compare", ANSWER(answer_comparison), .max_body_bytes = 64 * KIB,
     .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/heatmap", ANSWER(answer_heatmap), .query = HTTP_ANY_QUERY,
     .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/shared-layout", ANSWER(answer_layout), .max_body_bytes = 256 * KIB,
     .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/bank-conflicts", ANSWER(answer_banks), .query = HTTP_ANY_QUERY,
     .pool = POOL_SMALL},
    {"POST", API_ROOT "/paste", ANSWER(answer_paste), .query = HTTP_ANY_QUERY,
     .max_body_bytes = PASTE_MAX_BYTES, BODY_RAW, .pool = POOL_SMALL},
    {"POST", API_ROOT "/diff", ANSWER(answer_diff), .max_body_bytes = 16 * MIB, BODY_JSON_TEXT,
     .pool = POOL_SMALL},
    {"GET", API_ROOT "/architectures", ANSWER(answer_architectures)},
    {"GET", API_ROOT "/gpus", ANSWER(answer_gpus)},
    {"GET", API_ROOT "/devices", devices_list, ACCESS_READ},
    {"GET", API_ROOT "/devices/{index}", devices_get, ACCESS_READ},
    {"GET", API_ROOT "/device-properties", ANSWER(answer_device_properties)},
    {"GET", API_ROOT "/probes", ANSWER(answer_probes)},
    {"POST", API_ROOT "/runs", runs_create, ACCESS_OWNER_CHANGE, "wait", .max_body_bytes = 4 * KIB},
    {"GET", API_ROOT "/runs", runs_list, ACCESS_READ, "probe limit cursor", .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/runs/{id}", runs_get, ACCESS_READ, "wait"},
    {"POST", API_ROOT "/runs/{id}/cancel", runs_cancel, ACCESS_OWNER_CHANGE},
    {"GET", API_ROOT "/runs/{id}/csv", run_files_csv, ACCESS_READ, .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/runs/{id}/json", run_files_json, ACCESS_READ, .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/runs/import", run_files_import, ACCESS_OWNER_CHANGE, .max_body_bytes = MIB},
    {"GET", API_ROOT "/profile", profile_get, ACCESS_READ, "device", .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/shares", shares_create, ACCESS_SAVE, .max_body_bytes = 4 * MIB,
     .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/shares/import", shares_import, ACCESS_OWNER_CHANGE,
     .max_body_bytes = 16 * MIB, .pool = POOL_MEDIUM},
    {"DELETE", API_ROOT "/shares/{id}", shares_delete, ACCESS_OWNER_CHANGE},
    {"GET", API_ROOT "/shares", shares_list, ACCESS_OWNER_READ, "q limit cursor",
     .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/shares/{id}", shares_get, ACCESS_READ},
    {"GET", API_ROOT "/openapi.json", service_openapi, ACCESS_READ},
    {"GET", API_ROOT "/access", service_access, ACCESS_READ},
    {"GET", "/healthz", service_health, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/metrics", metrics_get, ACCESS_READ, HTTP_ANY_QUERY, .pool = POOL_MEDIUM},
    {"GET", "/", page_index, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/s/{id}", page_share, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/{file...}", page_file, ACCESS_READ, HTTP_ANY_QUERY},
    {0},
};
