#include "daemon/api/paste.h"

#include "answer/kernels.h"
#include "base/fields.h"
#include "base/json_text.h"
#include "base/task.h"
#include "daemon/api/api.h"
#include "read/demangle.h"
#include "read/sources.h"

/* A launch's fields, of which none is required. */
static bool read_defaults(struct http_call *call, struct paste_defaults *defaults)
{
    const struct device_finder devices = api_devices(call);
    const json_t *name = json_object_get(call->query, "gpu");
    struct gpu gpu = {0};

    if (json_string_length(name) > 0 && !gpu_from_json(name, &devices, &gpu, &call->problem))
        return false;
    *defaults = (struct paste_defaults){launch_defaults, gpu.arch.capability, gpu.suffix};
    return launch_part_from_json(call->query, &defaults->launch, &call->problem);
}

/* A reader's warning, such as that of a record cut in half, says more than the general advice. */
static bool refuse_unread(const struct paste *paste, struct problem *problem)
{
    const char *warning = fields_get_text(json_array_get(paste->warnings, 0), "message");

    return problem_set(
        problem, 422, "nothing_recognised",
        SENTENCE(warning ? "problem.nothing_recognised_because" : "problem.nothing_recognised",
                 TEXT("warning", warning ? warning : ""), TEXT("advice", "paste.what_to_paste")));
}

static bool reply_with_paste(struct http_call *call, struct paste *paste)
{
    struct text *out = &call->reply.body;

    if (paste->kernel_count + json_array_size(paste->devices) + json_array_size(paste->diagnoses) ==
        0)
        return refuse_unread(paste, &call->problem);
    demangle_kernels(paste);
    text_add(out, "{");
    json_text_add(json_text_member(out, "devices"), paste->devices);
    text_add(json_text_member(out, "kernels"), "[");
    for (size_t i = 0; i < paste->kernel_count; i++)
        kernel_add_json(call->language, &paste->kernels[i], json_text_item(out));
    text_add(out, "]");
    json_text_add(json_text_member(out, "diagnoses"), paste->diagnoses);
    json_text_add(json_text_member(out, "warnings"), paste->warnings);
    text_add(out, "}");
    return http_reply_json_text(call, 200);
}

bool paste_post(struct http_call *call)
{
    struct paste_defaults defaults;

    if (!read_defaults(call, &defaults))
        return false;
    struct paste paste = paste_start(call->language);

    bool is_read =
        paste_read(&paste, text_string(&call->body), call->body.size, &defaults, &call->problem);

    text_free(&call->body);
    bool replied = is_read && !task_must_stop() && reply_with_paste(call, &paste);

    paste_free(&paste);
    return replied;
}
