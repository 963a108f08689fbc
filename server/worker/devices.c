#include "worker/devices.h"

#include "base/phrasebook.h"
#include "worker/device_attributes.h"
#include "worker/versions.h"

#include <string.h>

#define TOPIC "unavailable."

/* Why probes cannot run; no key if they can. The key is TOPIC and the code. */
struct reason {
    struct sentence sentence;
    char found[VERSION_BYTES], needed[VERSION_BYTES], runtime[VERSION_BYTES];
};

static void reason_for_host(const struct driver *driver, CUresult status, struct reason *reason)
{
    if (status == CUDA_ERROR_STUB_LIBRARY)
        reason->sentence = *PHRASE(TOPIC "no_driver");
    else if (status == CUDA_ERROR_NO_DEVICE)
        reason->sentence = *PHRASE(TOPIC "no_device");
    else if (status != CUDA_SUCCESS)
        reason->sentence =
            *SENTENCE(TOPIC "cuda_error", TEXT("error", driver_error_name(driver, status)));
}

static void reason_too_old(const char *key, int found, int needed, struct reason *reason)
{
    reason->sentence =
        *SENTENCE(key, TEXT("found", version_text(found, reason->found)),
                  TEXT("needed", version_text(needed, reason->needed)),
                  TEXT("runtime", version_text(version_of_runtime(), reason->runtime)));
}

/* An old GPU comes first: a newer driver would not help it, and may even drop it. */
static void reason_for_device(const struct driver *driver, int index, struct reason *reason)
{
    int major = 0, minor = 0;

    driver->get_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, index);
    driver->get_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, index);
    if (version_of(major, minor) < version_of_oldest_gpu())
        reason_too_old(TOPIC "gpu_too_old", version_of(major, minor), version_of_oldest_gpu(),
                       reason);
    else if (driver->version < version_of_oldest_driver())
        reason_too_old(TOPIC "driver_too_old", driver->version, version_of_oldest_driver(), reason);
}

static const char *reason_code(const struct reason *reason)
{
    return reason->sentence.key + strlen(TOPIC);
}

static json_t *reason_to_json(const struct reason *reason)
{
    if (!reason->sentence.key)
        return json_null();
    return json_pack("{s:s, s:o, s:o}", "code", reason_code(reason), "message",
                     language_say_json(language_english(), &reason->sentence), "values",
                     phrasebook_values_to_json(&reason->sentence));
}

json_t *devices_list(void)
{
    struct driver driver;
    struct reason host = {0};

    reason_for_host(&driver, driver_open(&driver), &host);
    json_t *devices = json_array(), *unavailable = reason_to_json(&host);

    for (int index = 0; index < driver.device_count; index++) {
        json_t *device = device_attributes(&driver, index);
        struct reason reason = {0};

        reason_for_device(&driver, index, &reason);
        json_object_set_new(device, "unavailable", reason_to_json(&reason));
        json_array_append_new(devices, device);
        if (index == 0 || !reason.sentence.key) {
            json_decref(unavailable);
            unavailable = reason_to_json(&reason);
        }
    }
    return json_pack("{s:o, s:o}", "devices", devices, "unavailable", unavailable);
}

json_t *devices_get_usable(int index, struct problem *problem)
{
    struct driver driver;
    struct reason reason = {0};

    reason_for_host(&driver, driver_open(&driver), &reason);
    if (!reason.sentence.key && index >= driver.device_count) {
        problem_in_field(problem, "device", "no_such_device",
                         SENTENCE("worker.no_such_device", NUMBER("index", index),
                                  NUMBER("count", driver.device_count)));
        return NULL;
    }
    if (!reason.sentence.key)
        reason_for_device(&driver, index, &reason);
    if (!reason.sentence.key)
        return device_attributes(&driver, index);
    problem_set(problem, 503, reason_code(&reason), &reason.sentence);
    return NULL;
}
