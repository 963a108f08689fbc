/* Finds the errors in a paste, and reports each once. */
#include "base/fields.h"
#include "read/readers.h"
#include "read/text/scan.h"
#include "read/tools/error_advice.h"
#include "read/tools/link_errors.h"

#include <string.h>

#define QUERY_FAILED "device_query_failed"
/* Lines whose diagnosis depends on their figures are explained this many times at most. */
#define MAX_EXPLAINED 10000

static const struct error {
    const char *clue;  /* one word of `words`, as the tool writes it: a quick first test */
    const char *words; /* what the error is known by */
    const char *code;
    const char *key; /* of its sentence, or NULL where it has `advise` */
    void (*advise)(struct finding *finding);
    /* Set where other figures make it another error. */
    const char *(*scan_figures)(const char *at, struct error_figures *figures);
    const char *cause; /* the code of a diagnosis that already covers it */
} errors[] = {
    {"much", "uses too much shared data", "static_shared_too_large", NULL, advise_on_static_shared,
     scan_static_sizes},
    {"resource", "out of resource: shared memory", "shared_out_of_resources", NULL,
     advise_on_triton_shared, scan_triton_sizes},
    {"resources", "too many resources requested", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"Resources", "LaunchOutOfResources", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"RESOURCES", "LAUNCH_OUT_OF_RESOURCES", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"Count", "cudaGetDeviceCount returned", QUERY_FAILED, NULL, advise_on_device_count,
     scan_error_code},
    {"Count", "error from cudaGetDeviceCount", QUERY_FAILED, NULL, advise_on_device_count,
     scan_error_code},
    {"Count", "cudaGetDeviceCount FAILED", QUERY_FAILED, NULL, advise_on_device_count,
     scan_error_code},
    {"cuInit", "cuInit(0) returned", QUERY_FAILED, NULL, advise_on_device_count, scan_error_code},
    {"configuration", "invalid configuration argument", "invalid_configuration",
     "error.invalid_configuration"},
    {"Configuration", "cudaErrorInvalidConfiguration", "invalid_configuration",
     "error.invalid_configuration"},
    {"image", "no kernel image is available", "no_kernel_image", "error.no_kernel_image"},
    {"Image", "cudaErrorNoKernelImageForDevice", "no_kernel_image", "error.no_kernel_image"},
    {"insufficient", "driver version is insufficient", "driver_too_old", "error.driver_too_old",
     .cause = QUERY_FAILED},
    {"Insufficient", "cudaErrorInsufficientDriver", "driver_too_old", "error.driver_too_old",
     .cause = QUERY_FAILED},
    {"detected", "no CUDA-capable device is detected", "no_device", "error.query_no_device",
     .cause = QUERY_FAILED},
    {"supporting", "There is no device supporting CUDA", "no_device", "error.query_no_device"},
    {"Emulation", "Device Emulation (CPU)", "no_device", "error.query_no_device"},
    {"architecture", "Unsupported gpu architecture", "unsupported_architecture",
     "error.unsupported_architecture"},
    {"single", "A single input file is required", "nvcc_single_input", "error.single_input"},
};

/* Rows that share a code make one diagnosis. */
static const struct {
    enum missing_part part;
    const char *code, *key;
} link_errors[] = {
    {MISSING_RUNTIME, "cudart_not_linked", "error.cudart"},
    {MISSING_CUTIL, "cudart_not_linked", "error.cutil"},
    {MISSING_DEVICE_LINK, "device_link_missing", "error.device_link"},
};

struct reader {
    struct paste *paste;
    json_t *by_code;  /* the first diagnosis of each code */
    json_t *messages; /* a set of those that were given */
    size_t explained;
    unsigned missing_parts;
};

static json_t *add(struct reader *reader, const char *code, int line, const char *message)
{
    json_t *diagnosis = paste_add_diagnosis(reader->paste, code, line, message);

    if (diagnosis && !json_object_get(reader->by_code, code))
        json_object_set(reader->by_code, code, diagnosis);
    json_object_set_new(reader->messages, message, json_true());
    return diagnosis;
}

static bool is_covered(const struct reader *reader, const struct error *error)
{
    if (error->cause && json_object_get(reader->by_code, error->cause))
        return true;
    return !error->scan_figures && json_object_get(reader->by_code, error->code);
}

static void explain(struct reader *reader, const struct error *error, const struct line *line,
                    const char *rest)
{
    struct finding finding = {reader->paste, line->text, .members = json_object()};

    finding.has_figures = error->scan_figures && error->scan_figures(rest, &finding.figures);
    if (error->advise)
        error->advise(&finding);
    else
        finding_say(&finding, PHRASE(error->key));
    const char *message = text_string(&finding.message);

    if (*message && !json_object_get(reader->messages, message))
        json_object_update(add(reader, error->code, line->number, message), finding.members);
    reader->explained++;
    json_decref(finding.members);
    text_free(&finding.message);
}

static const char *find(const struct error *error, const char *text)
{
    return strstr(text, error->clue) && scan_past(&text, error->words) ? text : NULL;
}

static void explain_link_error(struct reader *reader, const char *code, const char *key, int line)
{
    json_t *earlier = json_object_get(reader->by_code, code);
    struct text message = {0};

    if (earlier)
        text_add(&message, fields_get_text(earlier, "message"));
    language_say_next(reader->paste->language, PHRASE(key), &message);
    if (earlier)
        json_object_set_new(earlier, "message", json_string(text_string(&message)));
    else
        add(reader, code, line, text_string(&message));
    text_free(&message);
}

static void read_link_error(struct reader *reader, const struct line *line)
{
    unsigned part = link_error_missing(line->text, &(const char *){0}) & ~reader->missing_parts;

    reader->missing_parts |= part;
    for (size_t i = 0; i < COUNT_OF(link_errors); i++)
        if (link_errors[i].part == part)
            explain_link_error(reader, link_errors[i].code, link_errors[i].key, line->number);
}

void errors_read(struct paste *paste)
{
    struct reader reader = {paste, json_object(), json_object()};

    for (struct line line = {0}; lines_next(&paste->lines, &line);) {
        if (reader.explained >= MAX_EXPLAINED) {
            paste->is_cut_short = true;
            break;
        }
        for (const struct error *error = errors; error < errors + COUNT_OF(errors); error++) {
            const char *rest = find(error, line.text);

            if (rest && !is_covered(&reader, error))
                explain(&reader, error, &line, rest);
        }
        read_link_error(&reader, &line);
    }
    json_decref(reader.by_code);
    json_decref(reader.messages);
}

/* Of several errors on a line, the first counts. */
const char *errors_scan_line(const char *line)
{
    const char *first = NULL;

    if (!link_error_missing(line, &first))
        first = NULL;
    for (const struct error *error = errors; error < errors + COUNT_OF(errors); error++) {
        const char *end = find(error, line), *figures_end = NULL;

        if (end && error->scan_figures)
            figures_end = error->scan_figures(end, &(struct error_figures){0});
        if (end && (!first || end < first))
            first = figures_end ? figures_end : end;
    }
    return first;
}
