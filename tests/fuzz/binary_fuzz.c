/* A binary of any kind: each kernel must come out as JSON, also when one GPU's code is chosen. */
#include "answer/kernels.h"
#include "fuzz/support.h"
#include "read/binary/binary.h"
#include "read/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!binary_claims((const char *)data, size))
        return 0;
    struct paste paste = paste_start(language_english());
    struct problem problem = {paste.language};
    struct text text = {0};
    struct gpu gpu;

    gpu_of_arch(&gpu, arch_find(90), 0);
    paste_read(&paste, (const char *)data, size,
               &(struct paste_defaults){launch_defaults, .gpu = size % 3 ? NULL : &gpu}, &problem);
    for (size_t i = 0; i < paste.kernel_count; i++) {
        kernel_add_json(paste.language, &paste.kernels[i], &text);
        fuzz_require_json(&text);
    }
    paste_free(&paste);
    return 0;
}
