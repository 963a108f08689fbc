/* The search for a padding or a swizzle that suits all accesses of one array. */
#pragma once

#include "model/conflicts/trace.h"

#define CURE_MAX_ACCESSES 16
#define CURE_MAX_SEARCHED 4000000 /* warps that the searches of one request may try */

struct cure {
    int64_t row, padding;  /* in elements; the padding is 0 for a swizzle */
    int bits, base, shift; /* of Swizzle<B,M,S> on the element's number; no bits for a padding */
    int64_t elements;      /* of the array before */
    int64_t alignment;     /* in bytes, that the widest access needs of the array */
    int64_t extra_bytes;
    int64_t excess; /* passes beyond the ideal, over all warps */
};

struct cure_case {
    const struct variable *array;
    const struct trace *traces[CURE_MAX_ACCESSES];
    size_t count;
    int banks;
    int width;         /* the bytes that must stay aligned and together */
    int64_t *searched; /* a search counts its warps here, and is void past CURE_MAX_SEARCHED */
};

/* Passes beyond the ideal, as the array is now. */
int64_t cure_excess(const struct cure_case *problem);

/* Each gives the cheapest cure with the least excess. False if none lessens the excess. */
bool cure_by_padding(const struct cure_case *problem, struct cure *best);
bool cure_by_swizzle(const struct cure_case *problem, struct cure *best);
