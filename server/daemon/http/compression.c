#include "daemon/http/compression.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Below these, the headers would cost about as much as they save. */
#define MAX_KEPT_BYTES ((size_t)MIB) /* the best compression of more would hold up every reply */
#define MIN_TAGGED_BYTES 512
#define MIN_COMPRESSED_BYTES 1024

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define MEMORY_LEVEL 8

/* More than there are embedded files. */
#define MAX_CONSTANTS 512

/* An embedded file is hashed and compressed once, when it is first asked for. */
static struct constant {
    const char *body;
    uint64_t hash;
    struct text packed;
} constants[MAX_CONSTANTS];

static bool gzip(const char *bytes, size_t size, int level, struct text *out)
{
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    int status = deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);

    while (status == Z_OK) {
        char piece[16 * KIB];

        stream.next_out = (Bytef *)piece;
        stream.avail_out = sizeof piece;
        status = deflate(&stream, Z_FINISH);
        text_add_bytes(out, piece, sizeof piece - stream.avail_out);
    }
    deflateEnd(&stream);
    out->failed |= status != Z_STREAM_END;
    return !out->failed;
}

/* NULL for a reply that is not an embedded file. */
static const struct constant *constant_of(const struct http_reply *reply)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct constant *row = constants, *end = constants + MAX_CONSTANTS;

    if (!reply->constant_body || reply->constant_size > MAX_KEPT_BYTES)
        return NULL;
    pthread_mutex_lock(&lock);
    while (row < end && row->body && row->body != reply->constant_body)
        row++;
    if (row < end && !row->body) {
        *row = (struct constant){reply->constant_body,
                                 text_hash(reply->constant_body, reply->constant_size)};
        gzip(row->body, reply->constant_size, Z_BEST_COMPRESSION, &row->packed);
    }
    pthread_mutex_unlock(&lock);
    return row < end && !row->packed.failed ? row : NULL;
}

static void replace_body(struct http_reply *reply, struct text body)
{
    text_free(&reply->body);
    reply->body = body;
    reply->constant_body = NULL;
}

/* The tag is weak, so that it serves the plain and the compressed body alike. */
void compression_set_etag(struct http_call *call, const char *if_none_match)
{
    struct http_reply *reply = &call->reply;
    char tag[24];

    if (reply->status != 200 || (!reply->constant_body && reply->body.size < MIN_TAGGED_BYTES))
        return;
    const struct constant *constant = constant_of(reply);

    snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"",
             constant ? constant->hash
                      : text_hash(http_reply_bytes(reply), http_reply_size(reply)));
    http_reply_header(call, "ETag", "W/%s", tag);
    if (if_none_match && (strstr(if_none_match, tag) || strcmp(if_none_match, "*") == 0)) {
        reply->status = 304;
        replace_body(reply, (struct text){0});
    }
}

static bool accepts_gzip(const char *accept_encoding)
{
    const char *item = accept_encoding ? strcasestr(accept_encoding, "gzip") : NULL;
    const char *quality = item ? memmem(item, strcspn(item, ","), "q=", 2) : NULL;

    return item && (!quality || strtod(quality + 2, NULL) > 0);
}

void compression_gzip(struct http_call *call, const char *accept_encoding)
{
    struct http_reply *reply = &call->reply;
    struct text packed = {0};

    if (http_reply_size(reply) < MIN_COMPRESSED_BYTES || !accepts_gzip(accept_encoding) ||
        strcmp(reply->content_type, "image/png") == 0)
        return;
    const struct constant *constant = constant_of(reply);

    if (constant) {
        reply->constant_body = constant->packed.data;
        reply->constant_size = constant->packed.size;
    } else if (gzip(http_reply_bytes(reply), http_reply_size(reply), Z_BEST_SPEED, &packed)) {
        replace_body(reply, packed);
    } else {
        text_free(&packed);
        return;
    }
    http_reply_header(call, "Content-Encoding", "gzip");
}
