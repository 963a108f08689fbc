#include "base/utf8.h"

#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

uint32_t utf8_next(const char **cursor)
{
    ucs4_t code = (unsigned char)**cursor;
    int size = code < 0x80 ? 1 : u8_strmbtouc(&code, (const uint8_t *)*cursor);

    *cursor += max_of(size, 1);
    return size < 0 ? UTF8_INVALID : code;
}

size_t utf8_mark_size(const char *bytes, size_t size)
{
    return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

uint32_t utf8_fold(uint32_t code)
{
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    int tag;

    if (code == '\t' || uc_is_general_category_withtable(code, UC_CATEGORY_MASK_Z))
        return ' ';
    return uc_decomposition(code, &tag, parts) == 1 && tag == UC_DECOMP_WIDE ? parts[0] : code;
}

const char *utf8_clip(char *out, size_t size, const char *string)
{
    static const char ellipsis[] = "…";
    bool fits = strnlen(string, size) < size;
    size_t room = fits ? size - 1 : size - sizeof ellipsis, used = 0;

    while (*string) {
        const char *start = string;
        uint32_t code = utf8_next(&string);
        size_t width = (size_t)(string - start);

        if (used + width > room)
            break;
        if (code == UTF8_INVALID)
            start = "?";
        else if (code < ' ' || code == 0x7f)
            start = " ";
        memcpy(out + used, start, width);
        used += width;
    }
    memcpy(out + used, fits ? "" : ellipsis, fits ? 1 : sizeof ellipsis);
    return out;
}
