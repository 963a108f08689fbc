#include "read/text/load.h"

#define SAMPLE_BYTES 4096
#define MAGIC(bytes) (bytes), sizeof(bytes) - 1

static const struct kind {
    const char *magic;
    size_t size;
    const char *name, *key;
    size_t offset;
} kinds[] = {
    {MAGIC("\177ELF"), "ELF", "text.is_program"},
    {MAGIC("MZ\x90\0"), "PE", "text.is_program"},
    {MAGIC("\x64\x86"), "COFF", "text.is_program"},
    {MAGIC("!<arch>\n"), "ar", "text.is_program"},
    {MAGIC("\x50\xed\x55\xba"), "fatbin", "text.is_program"},
    {MAGIC("PK\3\4"), "zip", "text.is_packed"},
    {MAGIC("\x1f\x8b"), "gzip", "text.is_packed"},
    {MAGIC("\x28\xb5\x2f\xfd"), "zstd", "text.is_packed"},
    {MAGIC("\3757zXZ"), "xz", "text.is_packed"},
    {MAGIC("7z\xbc\xaf"), "7z", "text.is_packed"},
    {MAGIC("1AY&SY"), "bzip2", "text.is_packed", 4},
    {MAGIC("ustar\0"), "tar", "text.is_packed", 257},
    {MAGIC("ustar  \0"), "tar", "text.is_packed", 257},
    {MAGIC("NVR\0"), ".ncu-rep", "text.is_ncu_report"},
    {MAGIC("\x89PNG"), "PNG", "text.is_picture"},
    {MAGIC("\xff\xd8\xff"), "JPEG", "text.is_picture"},
    {MAGIC("%PDF-"), "PDF", "text.is_picture"},
};

/* One in twenty random bytes is among these. Terminals do not use them, and UTF-16 seldom does. */
static bool has_many_control_bytes(const char *bytes, size_t size)
{
    size_t sample = size < SAMPLE_BYTES ? size : SAMPLE_BYTES, count = 0;

    for (size_t i = 0; i < sample; i++)
        count += (bytes[i] >= 1 && bytes[i] <= 3) || (bytes[i] >= 0x0e && bytes[i] <= 0x17);
    return count > 8 && count > sample / 32;
}

bool require_text(const char *bytes, size_t size, struct problem *problem)
{
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (size >= kind->offset + kind->size &&
            memcmp(bytes + kind->offset, kind->magic, kind->size) == 0)
            return problem_set(problem, 422, "nothing_recognised",
                               SENTENCE(kind->key, TEXT("format", kind->name)));
    return !has_many_control_bytes(bytes, size) ||
           problem_set(problem, 422, "nothing_recognised",
                       SENTENCE("text.is_binary", TEXT("advice", "paste.what_to_paste")));
}
