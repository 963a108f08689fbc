/* The __shared__ variables of some CUDA source, placed in the order of their declarations. */
#pragma once

#include "model/source/declaration.h"
#include "model/source/given.h"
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

/* One kernel's map. A source with no kernel has one map, without a name, over all its tokens. */
struct layout_kernel {
    const struct token *name;
    const struct token *start, *end; /* its body, in the layout's tokens */
    struct variable *variables;      /* with those of the functions that it calls */
    size_t count;
    int64_t static_bytes, padding_bytes, dynamic_bytes;
    int scope;
};

struct layout {
    struct layout_kernel *kernels;
    size_t kernel_count;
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
struct layout *layout_read(const char *source, int capability, const struct givens *values);

/* A constant, type or shared variable as the kernel's body sees it. NULL if it is unknown or is not
 * constant. */
const struct symbol *layout_find(const struct layout *layout, const struct layout_kernel *kernel,
                                 const struct token *name);

void layout_free(struct layout *layout);
