#include "read/binary/fatbin.h"

#define HEADER_BYTES 16
#define MIN_ENTRY_HEADER_BYTES 48
#define RELEASE_STEP_BYTES (8 * MIB)

#define KIND_CUBIN 2
#define FLAG_LZ4 0x2000
#define FLAG_ZSTD 0x8000
#define FLAG_SUFFIX_A 0x100000
#define FLAG_SUFFIX_F 0x200000

struct entry {
    bool is_cubin; /* any other kind, PTX or LTO's, has yet to be compiled */
    int capability;
    struct image image;
};

/* False at the end, and at an entry that is cut or makes no sense, which `rest` then starts with.
 */
static bool next_entry(struct span *rest, struct entry *entry)
{
    uint64_t header_bytes = span_number(*rest, 4, 4), padded_bytes = span_number(*rest, 8, 8);
    uint64_t flags = span_number(*rest, 40, 8), capability = span_number(*rest, 28, 4);
    enum packing packing = flags & FLAG_ZSTD  ? PACKING_ZSTD
                           : flags & FLAG_LZ4 ? PACKING_LZ4
                                              : PACKING_NONE;
    uint64_t stored_bytes = packing ? span_number(*rest, 16, 4) : padded_bytes;

    if (header_bytes < MIN_ENTRY_HEADER_BYTES || !span_has(*rest, header_bytes, padded_bytes) ||
        stored_bytes > padded_bytes || capability > UINT8_MAX)
        return false;
    *entry = (struct entry){span_number(*rest, 0, 2) == KIND_CUBIN,
                            (int)capability,
                            {span_part(*rest, header_bytes, stored_bytes), packing,
                             packing ? span_number(*rest, 56, 8) : 0}};
    if (flags & (FLAG_SUFFIX_A | FLAG_SUFFIX_F))
        entry->image.suffix = flags & FLAG_SUFFIX_A ? 'a' : 'f';
    *rest = span_from(*rest, header_bytes + padded_bytes);
    return true;
}

static int rank_of(const struct survey *survey, const struct entry *entry)
{
    if (!entry->is_cubin)
        return 0;
    return survey->gpu ? gpu_code_rank(survey->gpu, entry->capability, entry->image.suffix) : 1;
}

/* Plain PTX serves every later GPU. With a suffix it serves those that such a cubin would. */
static bool can_compile(const struct gpu *gpu, const struct entry *entry)
{
    return !gpu ||
           (entry->image.suffix ? gpu_code_rank(gpu, entry->capability, entry->image.suffix) > 0
                                : entry->capability <= gpu->capability);
}

static void survey_module(struct survey *survey, struct span entries)
{
    struct span rest = entries;
    struct entry entry;
    bool has_ptx = false;
    int best = 0;

    while (next_entry(&rest, &entry)) {
        best = (int)max_of(best, rank_of(survey, &entry));
        has_ptx |= !entry.is_cubin && can_compile(survey->gpu, &entry);
        survey->has_code_for[entry.capability] = true;
    }
    survey->is_damaged |= rest.size > 0;
    if (rest.size == entries.size)
        return;
    survey->modules++;
    if (best == 0)
        ++*(has_ptx ? &survey->modules_of_ptx : &survey->modules_for_others);
    for (rest = entries; best > 0 && next_entry(&rest, &entry);)
        if (rank_of(survey, &entry) == best)
            survey_add(survey, &entry.image);
}

static bool is_padding(struct span bytes)
{
    return bytes.size == 0 ||
           (bytes.bytes[0] == 0 && memcmp(bytes.bytes, bytes.bytes + 1, bytes.size - 1) == 0);
}

/* Gives whether there was anything but fatbins and padding. */
static bool survey_modules(struct survey *survey, struct span bytes)
{
    bool has_more = false;
    size_t released = 0;

    for (size_t at = 0; at < bytes.size;) {
        size_t start = span_find(bytes, at, FATBIN_MAGIC "\1");
        uint64_t size = span_number(bytes, start + 8, 8);

        has_more |= !is_padding(span_part(bytes, at, start - at));
        if (span_number(bytes, start + 6, 2) != HEADER_BYTES) {
            has_more |= start < bytes.size;
            at = start + 1;
            continue;
        }
        struct span entries = span_part(bytes, start + HEADER_BYTES, size);

        survey->is_damaged |= !span_has(bytes, start + HEADER_BYTES, size);
        survey_module(survey, entries);
        at = start + HEADER_BYTES + entries.size;
        if (at - released > RELEASE_STEP_BYTES) {
            survey_release(survey, span_part(bytes, released, at - released));
            released = at;
        }
    }
    return has_more;
}

void fatbins_survey(struct survey *survey, struct span bytes)
{
    if (survey_modules(survey, bytes))
        survey->is_damaged = true;
}

void fatbins_search(struct survey *survey, struct span bytes)
{
    survey_modules(survey, bytes);
}
