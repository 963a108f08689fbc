/* Reads the __shared__ variables of some CUDA source. */
#pragma once

#include "model/layout_places.h"

/* `capability` sets __CUDA_ARCH__, unless it is 0. `values` may be NULL. The layout borrows from
 * the source. NULL if memory runs out. */
struct layout *layout_read(const char *source, int capability, const struct givens *values);

/* A constant, type or shared variable as the kernel's body sees it. NULL if it is unknown or is not
 * constant. */
const struct symbol *layout_find(const struct layout *layout, const struct layout_kernel *kernel,
                                 const struct token *name);

void layout_free(struct layout *layout);
