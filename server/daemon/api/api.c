#include "daemon/api/api.h"

#include "daemon/jobs/inventory.h"

bool api_stored(struct http_call *call, enum store_status status, const struct sentence *missing)
{
    static const struct {
        int status;
        const char *code, *key;
    } refusals[] = {
        [STORE_NOT_FOUND] = {500, "store_failed", "problem.store_failed"},
        [STORE_BUSY] = {503, "store_busy", "problem.store_busy"},
        [STORE_FULL] = {503, "store_full", "problem.store_full"},
        [STORE_FAILED] = {500, "store_failed", "problem.store_failed"},
    };

    if (status == STORE_OK)
        return true;
    if (status == STORE_NOT_FOUND && missing)
        return problem_set(&call->problem, 404, "not_found", missing);
    return problem_set(&call->problem, refusals[status].status, refusals[status].code,
                       PHRASE(refusals[status].key));
}

struct device_finder api_devices(const struct http_call *call)
{
    return (struct device_finder){inventory_find, api_of(call)->inventory};
}

bool api_read_scenario(struct http_call *call, const json_t *object, struct scenario *scenario)
{
    const struct device_finder devices = api_devices(call);

    return scenario_from_json(object, &devices, scenario, &call->problem);
}
