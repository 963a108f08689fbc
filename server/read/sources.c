#include "read/sources.h"

#include "read/readers.h"
#include "read/tools/build_log.h"

const struct source sources[SOURCE_COUNT] = {
    [SOURCE_PTXAS] = {"ptxas", .read_lines = build_log_read},
    [SOURCE_NVLINK] = {"nvlink", .settle = build_log_settle},
    [SOURCE_CUOBJDUMP] = {"cuobjdump", .settle = build_log_settle},
    [SOURCE_NCU] = {"ncu", .read_lines = ncu_read, .knows_profile = true},
    [SOURCE_DEVICE_QUERY] = {.read_lines = device_query_read},
};

bool source_find(const char *name, enum source_id *id)
{
    for (*id = 0; *id < SOURCE_COUNT; ++*id)
        if (sources[*id].name && strcmp(name, sources[*id].name) == 0)
            return true;
    return false;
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
    bool was_unknown = !kernel->capability;
    struct gpu gpu;

    if (was_unknown) {
        kernel->capability = defaults->capability ? defaults->capability : of_devices;
        kernel->suffix = defaults->suffix;
        if (sources[kernel->source].settle)
            sources[kernel->source].settle(kernel);
    }
    const struct sentence_value line = NUMBER("line", kernel->line),
                                capability = NUMBER("capability", kernel->capability);

    if (!kernel->capability)
        paste_warn_at(paste, "no_architecture", "paste.no_architecture", kernel->line);
    else if (!kernel_gpu(kernel, &gpu))
        paste_warn(paste, "unknown_architecture", kernel->line,
                   SENTENCE("paste.unknown_architecture", line, capability));
    else if (was_unknown && !defaults->capability)
        paste_warn(paste, "architecture_of_device", kernel->line,
                   SENTENCE("paste.architecture_of_device", line, capability));
}

static void apply_defaults(struct paste *paste, size_t first, const struct paste_defaults *defaults)
{
    int of_devices = capability_of_devices(paste);

    for (size_t i = first; i < paste->kernel_count; i++) {
        launch_fill_unset(&paste->kernels[i].launch, &defaults->launch);
        settle_architecture(paste, &paste->kernels[i], defaults, of_devices);
    }
}

bool paste_read(struct paste *paste, const char *bytes, size_t size,
                const struct paste_defaults *defaults, struct problem *problem)
{
    size_t first = paste->kernel_count;

    (void)problem;
    clean_paste(paste, bytes, size);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (sources[i].read_lines)
            sources[i].read_lines(paste);
    apply_defaults(paste, first, defaults);
    errors_read(paste);
    if (paste->is_cut_short)
        paste_warn(paste, "cut_short", 0,
                   SENTENCE("paste.cut_short", NUMBER("kernels", PASTE_MAX_KERNELS),
                            NUMBER("devices", PASTE_MAX_DEVICES),
                            NUMBER("diagnoses", PASTE_MAX_DIAGNOSES)));
    text_free(&paste->lines.text);
    return true;
}
