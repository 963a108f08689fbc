#include "read/binary/containers.h"

#include "read/binary/elf_file.h"
#include "read/binary/fatbin.h"

#include <ar.h>
#include <stdlib.h>

#define MAX_ARCHIVE_DEPTH 4
#define COFF_HEADER_BYTES 20
#define COFF_SECTION_BYTES 40
#define BIG_COFF_HEADER_BYTES 56
#define PE_POINTER 0x3c

static void survey_cubin(struct survey *survey, struct span bytes)
{
    survey->modules++;
    survey_add(survey, &(struct image){bytes});
}

/* A linked file keeps the unlinked code that it was made from, which no GPU runs. */
static void survey_elf(struct survey *survey, struct span bytes)
{
    struct span linked = SPAN_EMPTY, unlinked = SPAN_EMPTY;
    struct elf_file file;

    if (!elf_file_open(&file, bytes)) {
        /* The table comes last, so a cut file has none. Nor has a fully stripped program. */
        survey->is_damaged |=
            bytes.size < sizeof(Elf64_Ehdr) || span_number(bytes, offsetof(Elf64_Ehdr, e_shoff), 8);
        fatbins_search(survey, bytes);
        return;
    }
    for (size_t i = 1; i < file.section_count; i++) {
        struct elf_section section = elf_file_section(&file, i);

        if (strcmp(section.name, ".nv_fatbin") == 0)
            linked = elf_file_contents(&file, &section);
        else if (strcmp(section.name, "__nv_relfatbin") == 0)
            unlinked = elf_file_contents(&file, &section);
    }
    survey->is_damaged |= file.is_damaged;
    if (file.is_damaged && !linked.size && !unlinked.size)
        fatbins_search(survey, bytes);
    else
        fatbins_survey(survey, linked.size ? linked : unlinked);
    elf_file_close(&file);
}

/* A program's section names are cut to 8 bytes. An object's longer ones are kept elsewhere, so an
 * object is searched whole. */
static void survey_coff_sections(struct survey *survey, struct span bytes, uint64_t table,
                                 uint64_t count)
{
    struct span searched = bytes;

    survey->is_damaged |= !span_has(bytes, table, count * COFF_SECTION_BYTES);
    for (uint64_t at = table; count-- > 0 && at < bytes.size; at += COFF_SECTION_BYTES) {
        uint64_t size = span_number(bytes, at + 16, 4), offset = span_number(bytes, at + 20, 4);

        survey->is_damaged |= offset && !span_has(bytes, offset, size);
        if (SPAN_MATCHES(bytes, at, ".nv_fatb"))
            searched = span_part(bytes, offset, size);
    }
    fatbins_search(survey, searched);
}

static void survey_coff_at(struct survey *survey, struct span bytes, uint64_t header)
{
    survey_coff_sections(survey, bytes,
                         header + COFF_HEADER_BYTES + span_number(bytes, header + 16, 2),
                         span_number(bytes, header + 2, 2));
}

static void survey_coff(struct survey *survey, struct span bytes)
{
    survey_coff_at(survey, bytes, 0);
}

static void survey_big_coff(struct survey *survey, struct span bytes)
{
    survey_coff_sections(survey, bytes, BIG_COFF_HEADER_BYTES, span_number(bytes, 44, 4));
}

static void survey_pe(struct survey *survey, struct span bytes)
{
    survey_coff_at(survey, bytes, span_number(bytes, PE_POINTER, 4) + 4);
}

static bool is_elf(struct span bytes)
{
    return SPAN_MATCHES(bytes, 0, ELFMAG);
}

static bool is_fatbin(struct span bytes)
{
    return SPAN_MATCHES(bytes, 0, FATBIN_MAGIC);
}

static bool is_pe(struct span bytes)
{
    return SPAN_MATCHES(bytes, 0, "MZ") &&
           SPAN_MATCHES(bytes, span_number(bytes, PE_POINTER, 4), "PE\0\0");
}

/* For x86-64 or Arm64. An object has no optional header. */
static bool is_coff(struct span bytes)
{
    return (SPAN_MATCHES(bytes, 0, "\x64\x86") || SPAN_MATCHES(bytes, 0, "\x64\xaa")) &&
           SPAN_MATCHES(bytes, 16, "\0\0");
}

/* What /bigobj writes. */
static bool is_big_coff(struct span bytes)
{
    return SPAN_MATCHES(bytes, 0, "\0\0\xff\xff") && SPAN_MATCHES(bytes, 12, "\xc7\xa1\xba\xd1");
}

static bool is_archive(struct span bytes)
{
    return SPAN_MATCHES(bytes, 0, ARMAG);
}

static const struct format {
    const char *name;
    bool (*claims)(struct span bytes);
    void (*survey)(struct survey *survey, struct span bytes); /* NULL for one that holds files */
} formats[] = {
    {"cubin", cubin_claims, survey_cubin},
    {"fatbin", is_fatbin, fatbins_survey},
    {"ELF", is_elf, survey_elf},
    {"PE", is_pe, survey_pe},
    {"COFF", is_coff, survey_coff},
    {"COFF", is_big_coff, survey_big_coff},
    {"ar", is_archive},
};

static const struct format *format_of(struct span bytes)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->claims(bytes))
            return format;
    return NULL;
}

/* libelf reads archives too, but does not tell the end of one from a cut. */
static bool next_member(struct survey *survey, struct span *rest, struct span *member)
{
    char digits[sizeof((struct ar_hdr *)0)->ar_size + 1] = "";

    if (!SPAN_MATCHES(*rest, offsetof(struct ar_hdr, ar_fmag), ARFMAG)) {
        survey->is_damaged |= rest->size > 0;
        return false;
    }
    memcpy(digits, rest->bytes + offsetof(struct ar_hdr, ar_size), sizeof digits - 1);
    uint64_t size = strtoull(digits, NULL, 10);

    *member = span_part(*rest, sizeof(struct ar_hdr), size);
    survey->is_damaged |= member->size != size;
    *rest = span_from(*rest, sizeof(struct ar_hdr) + member->size + size % 2);
    return true;
}

/* An archive cut between two members still has an index that points beyond its end. */
static bool has_lost_members(struct span archive)
{
    struct span index = span_from(archive, SARMAG + sizeof(struct ar_hdr));
    uint64_t count = __builtin_bswap32((uint32_t)span_number(index, 0, 4));

    return SPAN_MATCHES(archive, SARMAG, "/ ") && count > 0 &&
           __builtin_bswap32((uint32_t)span_number(index, 4 * count, 4)) >= archive.size;
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_ARCHIVE_DEPTH bounds it.
static void survey_at_depth(struct survey *survey, struct span bytes, int depth)
{
    const struct format *format = format_of(bytes);

    if (!format)
        return;
    if (format->survey) {
        format->survey(survey, bytes);
    } else if (depth == MAX_ARCHIVE_DEPTH) {
        survey->is_too_large = true;
    } else {
        survey->is_damaged |= has_lost_members(bytes);
        for (struct span rest = span_from(bytes, SARMAG), member;
             next_member(survey, &rest, &member);)
            survey_at_depth(survey, member, depth + 1);
    }
    survey_release(survey, bytes);
}

const char *container_format(struct span bytes)
{
    const struct format *format = format_of(bytes);

    return format ? format->name : NULL;
}

void container_survey(struct survey *survey, struct span bytes)
{
    survey_at_depth(survey, bytes, 0);
}
