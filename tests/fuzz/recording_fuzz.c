/* A file of the recorder's: it is refused with a reason, or gives a document. */
#include "answer/kernels.h"
#include "fuzz/support.h"
#include "read/reading.h"
#include "read/trace/recording.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct paste_defaults defaults = {launch_defaults};
    struct problem problem = {language_english()};
    struct text document = {0};

    if (!recording_claims((const char *)data, size))
        return -1;
    struct paste paste = paste_start(problem.language);

    if (paste_read(&paste, (const char *)data, size, &defaults, &problem)) {
        paste_add_json(&paste, &document);
        fuzz_require_json(&document);
    } else if (!problem.detail[0]) {
        abort();
    }
    paste_free(&paste);
    return 0;
}
