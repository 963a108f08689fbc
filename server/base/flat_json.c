#include "base/flat_json.h"

#include "base/text.h"

#define MAX_STRING_BYTES 64
#define MAX_DIGITS 18

static const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

/* Steps past the mark, and the spaces around it, if it comes next. */
static inline bool take(const char **at, const char *mark)
{
    const char *next = skip_spaces(*at);

    if (!text_starts_with(next, mark))
        return false;
    *at = skip_spaces(next + strlen(mark));
    return true;
}

static bool read_string(const char **at, char string[MAX_STRING_BYTES])
{
    const char *next = *at + 1;
    size_t size = 0;

    if (**at != '"')
        return false;
    for (; *next != '"'; next++) {
        if (*next < ' ' || *next > '~' || *next == '\\' || size + 1 == MAX_STRING_BYTES)
            return false;
        string[size++] = *next;
    }
    string[size] = '\0';
    *at = next + 1;
    return true;
}

static json_t *read_count(const char **at)
{
    const char *start = *at;
    json_int_t count = 0;

    for (; **at >= '0' && **at <= '9' && *at - start < MAX_DIGITS; ++*at)
        count = count * 10 + (**at - '0');
    return *start == '0' && *at - start > 1 ? NULL : json_integer(count);
}

static json_t *read_value(const char **at)
{
    char string[MAX_STRING_BYTES];

    if (**at >= '0' && **at <= '9')
        return read_count(at);
    if (read_string(at, string))
        return json_string_nocheck(string);
    if (take(at, "true"))
        return json_true();
    return take(at, "false") ? json_false() : NULL;
}

/* False also for a repeated name, which leaves the object no larger. */
static bool read_member(const char **at, json_t *object)
{
    size_t count = json_object_size(object);
    char name[MAX_STRING_BYTES];

    return read_string(at, name) && take(at, ":") &&
           json_object_set_new_nocheck(object, name, read_value(at)) == 0 &&
           json_object_size(object) > count;
}

json_t *flat_json_read(const char *text, const char *end)
{
    json_t *object = json_object();
    bool is_flat = take(&text, "{") && read_member(&text, object);

    while (is_flat && take(&text, ","))
        is_flat = read_member(&text, object);
    if (is_flat && take(&text, "}") && text == end)
        return object;
    json_decref(object);
    return NULL;
}
