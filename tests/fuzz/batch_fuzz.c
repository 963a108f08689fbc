/* The list reader, and through it every field of a launch. */
#include "answer/result.h"
#include "base/json_list.h"
#include "fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct problem problem = {language_english()};
    struct text body = {0}, out = {0};
    struct scenario scenario;
    json_t *launch;

    text_add_bytes(&body, (const char *)data, size);
    struct json_list list = json_list_open(body.data, size);

    while (list.has_next && json_list_next(&list, &launch, &problem)) {
        if (launch && scenario_from_json(launch, NULL, &scenario, &problem)) {
            struct occupancy result = occupancy_of(&scenario.gpu, &scenario.launch);

            result_add_json(problem.language, &scenario, &result, &out);
            fuzz_require_json(&out);
        }
        json_decref(launch);
    }
    text_free(&body);
    return 0;
}
