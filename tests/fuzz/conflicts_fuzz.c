/* The first line is the access, and the rest is added to a kernel's body. */
#include "answer/answer.h"
#include "fuzz/support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const widths[] = {NULL, "float4", "half2", "ldmatrix.x2"};
    char *text = fuzz_string(data, size);
    size_t line = strcspn(text, "\n");
    json_t *source =
        json_sprintf("__global__ void k() { __shared__ half a[32][64], b[1000];%s }", text + line);
    json_t *request =
        json_pack("{s:o?, s:s, s:s, s:{s:s}, s:[{s:o?, s:s?}]}", "source", source, "threads", "8x5",
                  "gpu", "sm_90", "values", "i", "0..1", "accesses", "at", json_stringn(text, line),
                  "as", widths[size % COUNT_OF(widths)]);
    struct problem problem = {language_english()};
    struct text out = {0};

    if (answer_conflicts(&(struct question){request, .problem = &problem}, &out))
        fuzz_require_json(&out);
    text_free(&out);
    json_decref(request);
    free(text);
    return 0;
}
