/* Finds the errors in a paste, and reports each once. */
#include "base/fields.h"
#include "read/readers.h"
#include "read/text/scan.h"
#include "read/text/vocabulary.h"
#include "read/tools/error_advice.h"
#include "read/tools/link_errors.h"

#include <string.h>

#define QUERY_FAILED "device_query_failed"
/* Lines whose diagnosis depends on their figures are explained this many times at most. */
#define MAX_EXPLAINED 10000
#define MIN_CONSOLE_WIDTH 56

static const struct error {
    const char *clue;  /* one word of `words`, as the tool writes it: a quick first test */
    const char *words; /* what the error is known by */
    const char *code;
    const char *key; /* of its sentence, or NULL where it has `advise` */
    void (*advise)(struct finding *finding);
    bool has_variants; /* other figures make it another error */
    const char *cause; /* the code of a diagnosis that already covers it */
} errors[] = {
    {"much", "uses too much shared data", "static_shared_too_large", NULL, advise_on_static_shared,
     true},
    {"resource", "out of resource: shared memory", "shared_out_of_resources", NULL,
     advise_on_triton_shared, true},
    {"resources", "too many resources requested", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"Resources", "LaunchOutOfResources", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"RESOURCES", "LAUNCH_OUT_OF_RESOURCES", "launch_out_of_resources", NULL,
     advise_on_launch_resources},
    {"Count", "cudaGetDeviceCount returned", QUERY_FAILED, NULL, advise_on_device_count, true},
    {"Count", "error from cudaGetDeviceCount", QUERY_FAILED, NULL, advise_on_device_count, true},
    {"Count", "cudaGetDeviceCount FAILED", QUERY_FAILED, NULL, advise_on_device_count},
    {"cuInit", "cuInit(0) returned", QUERY_FAILED, NULL, advise_on_device_count, true},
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
    return !error->has_variants && json_object_get(reader->by_code, error->code);
}

static void explain(struct reader *reader, const struct error *error, const struct line *line,
                    const char *rest)
{
    struct finding finding = {reader->paste, line->text, rest, .members = json_object()};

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

/* An error is one long line, so nothing around it shows the clean-up that a console wrapped it.
 * Its words are matched regardless of spaces, and may therefore run on into the next line. */
static const char *find_continuation(const struct reader *reader, struct line line)
{
    int number = line.number;

    if (strlen(line.text) < MIN_CONSOLE_WIDTH || !lines_next(&reader->paste->lines, &line) ||
        line.number != number + 1 || vocabulary_opens_record(line.text))
        return "";
    size_t digits = strspn(line.text, "0123456789");

    return line.text[digits] == ' ' && digits && !text_starts_with(line.text + digits, " bytes")
               ? ""
               : line.text;
}

static void read_error(struct reader *reader, const struct line *line)
{
    const char *more = find_continuation(reader, *line);
    struct text joined = {0};

    if (*more)
        text_add_format(&joined, "%s%s", line->text, more);
    for (const struct error *error = errors; error < errors + COUNT_OF(errors); error++) {
        struct line whole = {*more && !find(error, more) ? text_string(&joined) : line->text,
                             line->number};
        const char *rest = find(error, whole.text);

        if (rest && !is_covered(reader, error))
            explain(reader, error, &whole, rest);
    }
    text_free(&joined);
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
    unsigned part = link_error_missing(line->text) & ~reader->missing_parts;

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
        read_error(&reader, &line);
        read_link_error(&reader, &line);
    }
    json_decref(reader.by_code);
    json_decref(reader.messages);
}
