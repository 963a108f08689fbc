#include "read/trace/inflow.h"

#include "base/task.h"

#include <string.h>
#include <sys/mman.h>

#define ZLIB_CONST
#include <zlib.h>

#define PIECE_BYTES (64 * KIB) /* whole pages of any size in use */
#define RELEASED_BYTES ((size_t)(4 * MIB))
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

struct pump {
    const struct inflow *inflow;
    bool is_gzip, is_wanted;
    z_stream stream;
    int status; /* inflate's last */
};

static bool is_going(const struct pump *pump)
{
    return pump->is_wanted && (pump->status == Z_OK || pump->status == Z_STREAM_END);
}

static void inflate_piece(struct pump *pump, const char *bytes, size_t size)
{
    z_stream *stream = &pump->stream;
    char piece[PIECE_BYTES / 4];

    stream->next_in = (const Bytef *)bytes;
    stream->avail_in = (uInt)size;
    do {
        if (pump->status == Z_STREAM_END) /* gzip files may be joined end to end */
            inflateReset(stream);
        stream->next_out = (Bytef *)piece;
        stream->avail_out = sizeof piece;
        int status = inflate(stream, Z_NO_FLUSH);

        pump->status = status == Z_BUF_ERROR ? Z_OK : status;
        pump->is_wanted =
            pump->inflow->take(pump->inflow->context, piece, sizeof piece - stream->avail_out);
    } while (is_going(pump) &&
             (stream->avail_in > 0 || (stream->avail_out == 0 && pump->status == Z_OK)));
}

static void pass(struct pump *pump, const char *bytes, size_t size)
{
    if (pump->is_gzip)
        inflate_piece(pump, bytes, size);
    else
        pump->is_wanted = pump->inflow->take(pump->inflow->context, bytes, size);
    pump->is_wanted = pump->is_wanted && !task_must_stop();
}

static void pass_bytes(struct pump *pump)
{
    const struct inflow *in = pump->inflow;

    for (size_t at = 0; at < in->size && is_going(pump); at += PIECE_BYTES) {
        pass(pump, in->bytes + at, (size_t)min_of((int64_t)(in->size - at), PIECE_BYTES));
        if (at == 0 || at % RELEASED_BYTES != 0)
            continue;
        if (in->is_mapped)
            madvise((char *)in->bytes + at - RELEASED_BYTES, RELEASED_BYTES, MADV_DONTNEED);
        if (in->progress)
            in->progress(in->file, at, in->size);
    }
}

bool inflow_run(const struct inflow *inflow)
{
    struct pump pump = {inflow, inflow->size >= 2 && memcmp(inflow->bytes, "\x1f\x8b", 2) == 0,
                        true};
    char piece[PIECE_BYTES / 4];

    if (pump.is_gzip && inflateInit2(&pump.stream, GZIP_WINDOW_BITS) != Z_OK)
        return false;
    pass_bytes(&pump);
    while (inflow->rest && is_going(&pump) && !feof(inflow->rest) && !ferror(inflow->rest))
        pass(&pump, piece, fread(piece, 1, sizeof piece, inflow->rest));
    if (pump.is_gzip)
        inflateEnd(&pump.stream);
    return !(inflow->rest && ferror(inflow->rest)) &&
           (!pump.is_gzip || pump.status == Z_STREAM_END);
}
