#include "daemon/http/token.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define RANDOM_BYTES 24
#define MAX_TOKEN_BYTES 1024
#define BLANKS " \t\r\n"

static bool write_new_token(int fd)
{
    uint8_t secret[RANDOM_BYTES];
    char line[2 * RANDOM_BYTES + 1];

    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return false;
    base16_encode_update(line, sizeof secret, secret);
    line[sizeof line - 1] = '\n';
    return write(fd, line, sizeof line) == sizeof line && fsync(fd) == 0;
}

/* Written under another name first, so that a crash cannot leave an empty token behind. */
static bool generate(const char *path)
{
    struct text draft = {0};

    text_add_format(&draft, "%s.XXXXXX", path);
    int fd = draft.failed ? -1 : mkostemp(draft.data, O_CLOEXEC);
    bool made = fd >= 0 && write_new_token(fd) && rename(draft.data, path) == 0;
    int cause = errno;

    if (fd >= 0 && !made)
        unlink(draft.data);
    if (fd >= 0)
        close(fd);
    text_free(&draft);
    errno = cause;
    return made;
}

bool token_load(const char *path, struct sha256 *token, struct text *error)
{
    char text[MAX_TOKEN_BYTES + 1] = "";
    FILE *file = fopen(path, "re");

    if (!file && errno == ENOENT && generate(path))
        file = fopen(path, "re");
    if (!file) {
        text_add_format(error, "cannot use the token file %s (%s); name another with --token-file",
                        path, strerror(errno));
        return false;
    }
    text[fread(text, 1, MAX_TOKEN_BYTES, file)] = '\0';
    fclose(file);

    const char *start = text + strspn(text, BLANKS);
    size_t size = strcspn(start, BLANKS);
    bool is_one_word = size > 0 && !start[size + strspn(start + size, BLANKS)];

    *token = sha256_of(start, size);
    explicit_bzero(text, sizeof text);
    if (!is_one_word)
        text_add_format(error, "the token file %s must hold one word; delete it to get a new token",
                        path);
    return is_one_word;
}

bool token_matches(const struct sha256 *token, const char *given)
{
    return memeql_sec(token->bytes, sha256_of(given, strlen(given)).bytes, sizeof token->bytes);
}
