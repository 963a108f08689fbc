#include "daemon/api/bank_conflicts.h"

#include "answer/banks.h"
#include "daemon/api/api.h"

bool bank_conflicts_get(struct http_call *call)
{
    const struct device_finder devices = api_devices(call);
    struct pattern_input input;

    if (!pattern_input_from_json(call->query, &devices, &input, &call->problem))
        return false;
    json_t *answer = pattern_answer(&input, &call->problem);
    return answer && http_reply_json(call, 200, answer);
}
