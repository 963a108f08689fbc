#include "read/text/shape.h"

#include <ctype.h>

static bool is_of_class(char class, unsigned char c)
{
    if (class == '@')
        return isalnum(c) || c == '_' || c == '.' || c == '-';
    return class == '#' ? isdigit(c) : c == ' ';
}

const char *shape_match(const char *text, const char *shape)
{
    for (; *shape; shape++) {
        if (*shape != '#' && *shape != '@' && *shape != '~') {
            if (*text++ != *shape)
                return NULL;
            continue;
        }
        if (*shape != '~' && !is_of_class(*shape, (unsigned char)*text))
            return NULL;
        while (is_of_class(*shape, (unsigned char)*text))
            text++;
    }
    return text;
}

const char *shape_match_any(const char *text, const char *const *shapes)
{
    const char *end = NULL;

    for (; *shapes && !end; shapes++)
        end = shape_match(text, *shapes);
    return end;
}
