#include "read/binary/survey.h"

#include <sys/mman.h>
#include <unistd.h>

#define MAX_INFLATED_CUBIN_BYTES ((size_t)(1024 * MIB))

void survey_add(struct survey *survey, const struct image *image)
{
    if (image->inflated_bytes > MAX_INFLATED_CUBIN_BYTES ||
        image->inflated_bytes > survey->inflated_bytes_left) {
        survey->is_too_large = true;
        return;
    }
    survey->inflated_bytes_left -= image->inflated_bytes;
    text_add_bytes(&survey->images, (const char *)image, sizeof *image);
}

void survey_release(const struct survey *survey, struct span bytes)
{
    size_t into_page = (uintptr_t)bytes.bytes % (size_t)getpagesize();

    if (survey->is_mapped && bytes.size > 0)
        madvise((char *)bytes.bytes - into_page, bytes.size + into_page, MADV_DONTNEED);
}

void survey_free(struct survey *survey)
{
    size_t count;
    struct image *images = survey_images(survey, &count);

    for (size_t i = 0; i < count; i++)
        cubin_free(&images[i].cubin);
    text_free(&survey->images);
}
