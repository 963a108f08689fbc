#include "daemon/api/shared_layout.h"

#include "answer/layout.h"
#include "daemon/api/api.h"

bool shared_layout_post(struct http_call *call)
{
    const struct device_finder devices = api_devices(call);
    struct layout_input input;

    if (!layout_input_from_json(call->json, &devices, &input, &call->problem))
        return false;
    json_t *answer = layout_answer(&input, &call->problem);
    return answer && http_reply_json(call, 200, answer);
}
