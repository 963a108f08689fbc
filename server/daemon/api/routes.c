/* Every route and its policy. schema/openapi.json describes those under /api/v1. */
#include "daemon/api/routes.h"

#include "daemon/api/analysis.h"
#include "daemon/api/api.h"
#include "daemon/api/bank_conflicts.h"
#include "daemon/api/batch.h"
#include "daemon/api/compare.h"
#include "daemon/api/device_properties.h"
#include "daemon/api/devices.h"
#include "daemon/api/metrics.h"
#include "daemon/api/occupancy.h"
#include "daemon/api/page.h"
#include "daemon/api/paste.h"
#include "daemon/api/probes.h"
#include "daemon/api/profile.h"
#include "daemon/api/run_files.h"
#include "daemon/api/runs.h"
#include "daemon/api/service.h"
#include "daemon/api/shared_layout.h"
#include "daemon/api/shares.h"
#include "daemon/api/tables.h"
#include "read/paste.h"

const struct http_route api_routes[] = {
    {"GET", API_ROOT "/occupancy", occupancy_get, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", API_ROOT "/analysis", analysis_get, ACCESS_READ, HTTP_ANY_QUERY},
    {"POST", API_ROOT "/analysis", analysis_get, ACCESS_READ, .max_body_bytes = 32 * KIB},
    {"POST", API_ROOT "/occupancy/batch", occupancy_batch, ACCESS_READ, .max_body_bytes = 4 * MIB,
     BODY_JSON_TEXT, .pool = POOL_SMALL},
    {"GET", API_ROOT "/compare", compare_get, ACCESS_READ, HTTP_ANY_QUERY, .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/compare", compare_post, ACCESS_READ, .max_body_bytes = 64 * KIB,
     .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/heatmap", compare_heatmap, ACCESS_READ, HTTP_ANY_QUERY, .pool = POOL_MEDIUM},
    {"POST", API_ROOT "/shared-layout", shared_layout_post, ACCESS_READ,
     .max_body_bytes = 256 * KIB, .pool = POOL_MEDIUM},
    {"GET", API_ROOT "/bank-conflicts", bank_conflicts_get, ACCESS_READ, HTTP_ANY_QUERY,
     .pool = POOL_SMALL},
    {"POST", API_ROOT "/paste", paste_post, ACCESS_READ, HTTP_ANY_QUERY,
     .max_body_bytes = PASTE_MAX_BYTES, BODY_RAW, .pool = POOL_SMALL},
    {"GET", API_ROOT "/architectures", architectures_list, ACCESS_READ},
    {"GET", API_ROOT "/gpus", gpus_list, ACCESS_READ},
    {"GET", API_ROOT "/devices", devices_list, ACCESS_READ},
    {"GET", API_ROOT "/devices/{index}", devices_get, ACCESS_READ},
    {"GET", API_ROOT "/device-properties", device_properties_list, ACCESS_READ},
    {"GET", API_ROOT "/probes", probes_list, ACCESS_READ},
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
    {"GET", API_ROOT "/openapi.json", openapi_get, ACCESS_READ},
    {"GET", API_ROOT "/access", service_access, ACCESS_READ},
    {"GET", "/healthz", service_health, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/metrics", metrics_get, ACCESS_READ, HTTP_ANY_QUERY, .pool = POOL_MEDIUM},
    {"GET", "/", page_index, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/s/{id}", page_share, ACCESS_READ, HTTP_ANY_QUERY},
    {"GET", "/{file...}", page_file, ACCESS_READ, HTTP_ANY_QUERY},
    {0},
};
