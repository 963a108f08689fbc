#include "read/paste.h"

#include "base/fields.h"
#include "base/json_text.h"
#include "base/task.h"
#include "read/readers.h"
#include "read/tools/build_log.h"

#include <stdlib.h>
#include <string.h>

#define MAX_WARNINGS_OF_A_CODE 5

static void (*const readers[])(struct paste *paste) = {build_log_read, ncu_read, device_query_read};

static bool has_room(struct paste *paste, size_t count, size_t limit)
{
    paste->is_cut_short = paste->is_cut_short || count >= limit;
    return count < limit;
}

struct kernel *paste_add_kernel(struct paste *paste, const struct kernel *kernel, const char *name,
                                size_t size)
{
    if (!has_room(paste, paste->kernel_count, PASTE_MAX_KERNELS))
        return NULL;
    if (paste->kernel_count == paste->kernel_capacity) {
        size_t capacity = paste->kernel_capacity * 2 + 16;
        struct kernel *kernels =
            task_allocated(reallocarray(paste->kernels, capacity, sizeof *kernels));

        if (!kernels)
            return NULL;
        paste->kernels = kernels;
        paste->kernel_capacity = capacity;
    }
    struct kernel *added = &paste->kernels[paste->kernel_count++];

    *added = *kernel;
    added->name = name ? task_allocated(strndup(name, size)) : NULL;
    added->display_name = NULL;
    return added;
}

void paste_add_device(struct paste *paste, json_t *device)
{
    if (has_room(paste, json_array_size(paste->devices), PASTE_MAX_DEVICES))
        json_array_append(paste->devices, device);
    json_decref(device);
}

static json_t *add_remark(json_t *list, const char *code, int line, json_t *message)
{
    json_t *remark = json_pack("{s:s, s:o, s:o}", "code", code, "message", message, "line",
                               fields_integer_or_null(line, 0));

    return json_array_append_new(list, remark) == 0 ? remark : NULL;
}

json_t *paste_add_diagnosis(struct paste *paste, const char *code, int line, const char *message)
{
    if (!has_room(paste, json_array_size(paste->diagnoses), PASTE_MAX_DIAGNOSES))
        return NULL;
    return add_remark(paste->diagnoses, code, line, json_string(message));
}

/* The warning after the last of a code that is shown says that there are more. */
void paste_warn(struct paste *paste, const char *code, int line, const struct sentence *sentence)
{
    json_int_t earlier = json_integer_value(json_object_get(paste->warning_counts, code));

    if (earlier > MAX_WARNINGS_OF_A_CODE)
        return;
    json_object_set_new(paste->warning_counts, code, json_integer(earlier + 1));
    struct text message = {0};

    language_say(paste->language, sentence, &message);
    if (earlier == MAX_WARNINGS_OF_A_CODE)
        language_say_next(paste->language, PHRASE("paste.more_warnings"), &message);
    add_remark(paste->warnings, code, line, json_text_take_string(&message));
}

/* The one architecture of the pasted devices; 0 if there are none, or several. */
static int capability_of_devices(const struct paste *paste)
{
    int found = 0, capability;
    char suffix;

    for (size_t i = 0; i < json_array_size(paste->devices); i++) {
        const char *text = json_string_value(
            json_object_get(json_array_get(paste->devices, i), "compute_capability"));

        if (!text || !gpu_parse_capability(text, &capability, &suffix) ||
            (found && found != capability))
            return 0;
        found = capability;
    }
    return found;
}

static void settle_architecture(struct paste *paste, struct kernel *kernel,
                                const struct paste_defaults *defaults, int of_devices)
{
    const char *doubt = NULL;
    bool was_unknown = !kernel->capability;
    struct gpu gpu;

    if (!kernel->capability && defaults->capability) {
        kernel->capability = defaults->capability;
        kernel->suffix = defaults->suffix;
    } else if (!kernel->capability) {
        kernel->capability = of_devices;
        doubt = of_devices ? "paste.architecture_of_device" : "paste.no_architecture";
    }
    if (was_unknown)
        build_log_settle(kernel);
    if (kernel->capability && !kernel_gpu(kernel, &gpu))
        doubt = "paste.unknown_architecture";
    if (doubt)
        paste_warn(paste, doubt + sizeof "paste", kernel->line,
                   SENTENCE(doubt, NUMBER("line", kernel->line),
                            NUMBER("capability", kernel->capability)));
}

static void apply_defaults(struct paste *paste, const struct paste_defaults *defaults)
{
    int of_devices = capability_of_devices(paste);

    for (size_t i = 0; i < paste->kernel_count; i++) {
        launch_fill_unset(&paste->kernels[i].launch, &defaults->launch);
        settle_architecture(paste, &paste->kernels[i], defaults, of_devices);
    }
}

struct paste paste_start(const struct language *language)
{
    return (struct paste){language, .devices = json_array(), .diagnoses = json_array(),
                          .warnings = json_array(), .warning_counts = json_object()};
}

void paste_read(struct paste *paste, const char *bytes, size_t size,
                const struct paste_defaults *defaults)
{
    clean_paste(paste, bytes, size);
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        readers[i](paste);
    apply_defaults(paste, defaults);
    errors_read(paste);
    if (paste->is_cut_short)
        paste_warn(paste, "cut_short", 0,
                   SENTENCE("paste.cut_short", NUMBER("kernels", PASTE_MAX_KERNELS),
                            NUMBER("devices", PASTE_MAX_DEVICES),
                            NUMBER("diagnoses", PASTE_MAX_DIAGNOSES)));
    text_free(&paste->lines.text);
}

void paste_free(struct paste *paste)
{
    for (size_t i = 0; i < paste->kernel_count; i++) {
        free(paste->kernels[i].name);
        free(paste->kernels[i].display_name);
    }
    free(paste->kernels);
    text_free(&paste->lines.text);
    json_decref(paste->devices);
    json_decref(paste->diagnoses);
    json_decref(paste->warnings);
    json_decref(paste->warning_counts);
}
