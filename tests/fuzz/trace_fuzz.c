/* A PyTorch trace: its document must be JSON, and its report must be written. */
#include "answer/kernels.h"
#include "fuzz/support.h"
#include "read/reading.h"
#include "read/trace/trace.h"
#include "report/timed_report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!trace_claims((const char *)data, size))
        return 0;
    struct paste paste = paste_start(language_english());
    struct problem problem = {paste.language};
    struct text text = {0}, report = {0};

    if (paste_read(&paste, (const char *)data, size, &(struct paste_defaults){launch_defaults},
                   &problem)) {
        paste_add_json(&paste, &text);
        fuzz_require_json(&text);
        timed_report_add(&(struct sheet){&report, paste.language, .width = 80}, &paste, true);
    }
    text_free(&report);
    paste_free(&paste);
    return 0;
}
