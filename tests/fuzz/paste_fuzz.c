/* A whole paste: each kernel must come out as JSON, and each device must serve as a GPU. */
#include "answer/kernels.h"
#include "fuzz/support.h"
#include "read/reading.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct paste paste = paste_start(language_english());
    struct problem problem = {paste.language};
    struct text text = {0};
    struct gpu gpu;

    text_add_bytes(&text, (const char *)data, size);
    paste_read(&paste, text.data, size, &(struct paste_defaults){launch_defaults, size % 2 * 90},
               &problem);
    text_free(&text);
    for (size_t i = 0; i < paste.kernel_count; i++) {
        kernel_add_json(paste.language, &paste.kernels[i], &text);
        fuzz_require_json(&text);
    }
    for (size_t i = 0; i < json_array_size(paste.devices); i++)
        if (!gpu_from_json(json_array_get(paste.devices, i), NULL, &gpu, &problem))
            abort();
    paste_free(&paste);
    return 0;
}
