#include "answer/layout.h"
#include "fuzz/support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *source = fuzz_string(data, size);

    json_decref(
        layout_answer(&(struct layout_input){source}, &(struct problem){language_english()}));
    free(source);
    return 0;
}
