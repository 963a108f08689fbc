#include "daemon/api/batch.h"

#include "answer/result.h"
#include "base/json_list.h"
#include "base/json_text.h"
#include "daemon/api/api.h"

#define MAX_LAUNCHES 10000

static void add_error(const struct problem *problem, struct text *out)
{
    json_t *entry = json_pack("{s:o}", "error", problem_to_json(problem));

    json_text_add(out, entry);
    json_decref(entry);
}

static bool add_next_result(struct http_call *call, struct json_list *launches)
{
    struct text *out = json_text_item(&call->reply.body);
    struct scenario scenario;
    json_t *launch;

    if (!json_list_next(launches, &launch, &call->problem))
        return false;
    if (launch && api_read_scenario(call, launch, &scenario)) {
        struct occupancy result = occupancy_of(&scenario.gpu, &scenario.launch);

        result_add_json(call->language, &scenario, &result, out);
    } else {
        add_error(&call->problem, out);
    }
    json_decref(launch);
    return true;
}

bool occupancy_batch(struct http_call *call)
{
    struct json_list launches = json_list_open(call->body.data, call->body.size);

    text_add(&call->reply.body, "{\"results\":[");
    for (int count = 0; launches.has_next; count++) {
        if (count == MAX_LAUNCHES)
            return problem_in_field(
                &call->problem, "launches", "too_many_launches",
                SENTENCE("problem.too_many_launches", NUMBER("limit", MAX_LAUNCHES)));
        if (!add_next_result(call, &launches))
            return false;
    }
    text_add(&call->reply.body, "]}");
    return json_list_close(&launches, "launches", &call->problem) &&
           http_reply_json_text(call, 200);
}
