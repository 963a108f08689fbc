/* A request about a kernel's accesses to shared memory, read and traced. */
#pragma once

#include "answer/answer.h"
#include "model/cure.h"

#define STUDY_MAX_AT_CHARACTERS 2000

struct studied_access {
    const char *at, *as;     /* borrowed from the request; `as` may be NULL */
    const char *instruction; /* "ldmatrix.x4" or its kin, else NULL */
    struct trace trace;
};

struct study {
    const char *source, *kernel; /* borrowed */
    bool has_gpu;
    struct gpu gpu;
    struct givens values;
    struct trace_range ranges[MAX_GIVEN];
    struct text text; /* the source and then the accesses, so that its macros apply to them */
    struct layout *layout;
    struct tracer tracer;
    struct studied_access accesses[CURE_MAX_ACCESSES];
    size_t count;
};

/* NULL if the problem was set or memory ran out. */
struct study *study_read(const struct question *question);
void study_free(struct study *study);

/* A new array: each access with its worst warp. */
json_t *study_accesses_to_json(const struct language *language, const struct study *study);
