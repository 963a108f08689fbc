/* Cuts a JSON object that arrives in pieces into the objects in its lists. It only follows brackets
 * and quotes; what a reader wants of those objects is left to Jansson. */
#pragma once

#include "base/text.h"

#define SPLITTER_MAX_ITEM_BYTES ((size_t)MIB)

/* Start with `take` and `context` alone, and end with text_free(&splitter.item). */
struct splitter {
    /* Gets each object of a list that is a member of the outer object. A longer one than the limit
     * comes cut short. May be NULL. */
    void (*take)(void *context, const char *member, const struct text *item);
    void *context;
    /* Gets the name of each list in the outer object. May be NULL. */
    void (*open_list)(void *context, const char *member);

    int64_t depth;
    bool is_in_string, is_escaped, is_in_item;
    bool has_ended;  /* the outer object is closed */
    bool has_excess; /* and more than white space follows it */
    char member[32];
    size_t member_size;
    struct text item;
};

void splitter_add(struct splitter *splitter, const char *bytes, size_t size);
