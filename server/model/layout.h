/* The __shared__ variables of some CUDA source, placed in the order of their declarations. */
#pragma once

#include "model/source/declaration.h"
#include "model/source/preprocessor.h"

#define LAYOUT_MAX_VARIABLES 256
#define LAYOUT_UNKNOWN (-1)

struct variable {
    struct declaration declared;
    const struct token *kernel; /* NULL outside any */
    bool is_dynamic;
    /* An extern array's offset is where it should go, so as not to overlap the one before. It has
     * a size only if the source has a constant NAME_count. Both may be LAYOUT_UNKNOWN. */
    int64_t offset, bytes;
    int64_t padding;                /* before it */
    const struct variable *follows; /* the extern array before this one, in the same kernel */
};

struct layout {
    struct variable variables[LAYOUT_MAX_VARIABLES];
    size_t count;
    int64_t static_bytes, padding_bytes;
    int64_t dynamic_bytes; /* or LAYOUT_UNKNOWN */
    bool overlaps;
    struct warnings warnings;
    struct remark error; /* its code is NULL if the source was read */
    struct tokens tokens;
    char prelude[80];
};

/* `capability` sets __CUDA_ARCH__, unless it is 0. The layout borrows from the source. NULL if
 * memory runs out. */
struct layout *layout_read(const char *source, int capability);
void layout_free(struct layout *layout);
