#include "read/trace/splitter.h"

#define MEMBER_DEPTH 1
#define LIST_DEPTH 2

static void keep(struct splitter *s, const char *from, const char *to)
{
    text_add_bytes(&s->item, from,
                   (size_t)min_of(to - from, (int64_t)(SPLITTER_MAX_ITEM_BYTES - s->item.size)));
}

/* No string holds a line break, so one ends it. A stray quote then spoils one line at most. */
static const char *skip_string(struct splitter *s, const char *at, const char *end)
{
    const char *start = at;
    bool is_escaped = s->is_escaped;

    for (; at < end && *at != '\n' && (is_escaped || *at != '"'); at++)
        is_escaped = !is_escaped && *at == '\\';
    s->is_in_string = at == end;
    s->is_escaped = is_escaped && s->is_in_string;
    if (s->depth == MEMBER_DEPTH) {
        size_t size = (size_t)min_of(at - start, (int64_t)(sizeof s->member - 1 - s->member_size));

        memcpy(s->member + s->member_size, start, size);
        s->member_size += size;
        s->member[s->member_size] = '\0';
    }
    return at + !s->is_in_string;
}

static void open_bracket(struct splitter *s, char bracket)
{
    if (s->depth == MEMBER_DEPTH && bracket == '[' && s->open_list)
        s->open_list(s->context, s->member);
    if (s->depth++ == LIST_DEPTH) {
        s->is_in_item = bracket == '{' && s->take;
        s->item.size = 0;
    }
}

void splitter_add(struct splitter *s, const char *bytes, size_t size)
{
    const char *at = bytes, *end = bytes + size, *item = bytes;

    while (at < end && !s->has_ended) {
        if (s->is_in_string) {
            at = skip_string(s, at, end);
            continue;
        }
        const char c = *at++;

        if (c == '"') {
            s->is_in_string = true;
            s->member_size = s->depth == MEMBER_DEPTH ? 0 : s->member_size;
        } else if (c == '{' || c == '[') {
            item = s->depth == LIST_DEPTH ? at - 1 : item;
            open_bracket(s, c);
        } else if (c == '}' || c == ']') {
            s->has_ended = --s->depth <= 0;
            if (s->depth == LIST_DEPTH && s->is_in_item) {
                keep(s, item, at);
                s->is_in_item = false;
                s->take(s->context, s->member, &s->item);
            }
        }
    }
    if (s->is_in_item)
        keep(s, item, at);
    for (; at < end; at++)
        s->has_excess |= (unsigned char)*at > ' ';
}
