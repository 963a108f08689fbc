#include "daemon/api/occupancy.h"

#include "answer/result.h"
#include "daemon/api/api.h"

bool occupancy_get(struct http_call *call)
{
    struct scenario scenario;

    if (!api_read_scenario(call, call->query, &scenario))
        return false;
    struct occupancy result = occupancy_of(&scenario.gpu, &scenario.launch);
    result_add_json(call->language, &scenario, &result, &call->reply.body);
    return http_reply_json_text(call, 200);
}
