#include "read/text/decode.h"

#include "base/utf8.h"
#include "read/text/plain.h"

#include <errno.h>
#include <iconv.h>

#define SNIFFED_BYTES 4096

struct decoder {
    struct paste *paste;
    iconv_t gb18030;
    bool has_sought_gb18030, has_gb18030;
    struct text raw, converted; /* of the present line */
    int line;
};

static bool open_converter(struct paste *paste, const char *encoding, iconv_t *converter)
{
    *converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)*converter != -1)
        return true;
    paste_warn(paste, "no_converter", 0, SENTENCE("text.no_converter", TEXT("encoding", encoding)));
    return false;
}

/* Appends as far as the bytes are well formed, and returns how many those are. */
static size_t convert(iconv_t converter, const char *bytes, size_t size, struct text *out)
{
    char *next = (char *)bytes, buffer[4096];
    bool is_full;

    do {
        char *end = buffer;
        size_t room = sizeof buffer;

        is_full = iconv(converter, &next, &size, &end, &room) == (size_t)-1 && errno == E2BIG;
        text_add_bytes(out, buffer, (size_t)(end - buffer));
    } while (is_full);
    return (size_t)(next - bytes);
}

/* NULL for any other encoding. Without a mark, the zero bytes of ASCII characters tell. */
static const char *utf16_order(const char *bytes, size_t size)
{
    size_t zeros[2] = {0}, sniffed = size < SNIFFED_BYTES ? size : SNIFFED_BYTES;

    for (size_t i = 0; i < sniffed; i++)
        zeros[i % 2] += !bytes[i];
    if (zeros[0] + zeros[1] == 0)
        return NULL;
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
    if (zeros[1] > sniffed / 3 && zeros[1] > 8 * zeros[0])
        return "UTF-16LE";
    return zeros[0] > sniffed / 3 && zeros[0] > 8 * zeros[1] ? "UTF-16BE" : NULL;
}

static bool convert_utf16(struct paste *paste, const char *bytes, size_t size, struct text *out)
{
    const char *order = utf16_order(bytes, size);
    iconv_t converter;

    if (!order || !open_converter(paste, order, &converter))
        return false;
    for (size_t done = 0; done < size; done += 2) /* past half a surrogate pair */
        done += convert(converter, bytes + done, size - done, out);
    iconv_close(converter);
    return true;
}

/* A lone high byte before a letter is also valid GB18030, but is far more often Latin-1. */
static bool starts_chinese(const unsigned char *bytes)
{
    return (bytes[0] > 0xa0 && bytes[1] > 0xa0) ||
           (bytes[1] >= '0' && bytes[1] <= '9' && bytes[2] > 0x80 && bytes[0] <= 0x84);
}

static bool looks_like_gb18030(const char *line)
{
    size_t chinese = 0, utf8 = 0;

    while (*line) {
        const unsigned char *start = (const unsigned char *)line;
        uint32_t code = *start < 0x80 ? (uint32_t)*line++ : utf8_next(&line);

        chinese += code == UTF8_INVALID && starts_chinese(start);
        utf8 += code != UTF8_INVALID && code >= 0x800;
    }
    return chinese > utf8;
}

/* Each line is judged alone, since a log may gather tools that write different encodings. */
static const char *line_as_utf8(struct decoder *decoder)
{
    const char *raw = text_string(&decoder->raw);
    size_t size = decoder->raw.size;

    if (!looks_like_gb18030(raw))
        return raw;
    if (!decoder->has_sought_gb18030)
        decoder->has_gb18030 = open_converter(decoder->paste, "GB18030", &decoder->gb18030);
    decoder->has_sought_gb18030 = true;
    decoder->converted.size = 0;
    if (decoder->has_gb18030 && convert(decoder->gb18030, raw, size, &decoder->converted) == size)
        return text_string(&decoder->converted);
    return raw;
}

/* Copies a line without its NULs, and returns the start of the next. */
static const char *take_line(const char *at, const char *end, struct text *line)
{
    line->size = 0;
    text_add(line, "");
    while (at < end && *at != '\n' && *at != '\r') {
        const char *start = at;

        while (at < end && *at && *at != '\n' && *at != '\r')
            at++;
        text_add_bytes(line, start, (size_t)(at - start));
        at += at < end && !*at;
    }
    /* Text that went through two conversions to Windows ends its lines with CR CR LF. */
    for (const char *next = at; next < end && next < at + 3; next++) {
        if (*next == '\n')
            return next + 1;
        if (*next && *next != '\r')
            break;
    }
    return at + (at < end);
}

static void decode_lines(struct paste *paste, const char *at, const char *end, struct text *out)
{
    struct decoder decoder = {paste};

    while (at < end && !decoder.raw.failed) {
        at = take_line(at, end, &decoder.raw);
        decoder.line++;
        if (!plain_add(line_as_utf8(&decoder), out))
            paste_warn(paste, "bad_bytes", decoder.line,
                       SENTENCE("text.bad_bytes", NUMBER("line", decoder.line)));
        text_add_bytes(out, "", 1);
    }
    out->failed = out->failed || decoder.raw.failed || decoder.converted.failed;
    if (decoder.has_gb18030)
        iconv_close(decoder.gb18030);
    text_free(&decoder.raw);
    text_free(&decoder.converted);
}

void decode_paste(struct paste *paste, const char *bytes, size_t size, struct text *out)
{
    struct text utf8 = {0};

    if (convert_utf16(paste, bytes, size, &utf8)) {
        bytes = text_string(&utf8);
        size = utf8.size;
    }
    decode_lines(paste, bytes, bytes + size, out);
    out->failed = out->failed || utf8.failed;
    text_free(&utf8);
}
