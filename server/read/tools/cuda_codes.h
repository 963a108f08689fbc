/* Every cudaError and CUresult. The two share their numbers since CUDA 10.1. */
#pragma once

#include "base/common.h"

#define CUDA_CODES_RELEASE "13.0"
#define CUDA_CODES_MAX 256

struct cuda_code {
    int number;
    const char *runtime_name, *driver_name; /* one may be NULL */
    const char *text;                       /* NULL where the runtime has none */
    bool is_common;                         /* other programs print the same words */
};

extern const struct cuda_code cuda_codes[];
extern const size_t cuda_code_count;

/* Each gives NULL if there is no such code. */
const struct cuda_code *cuda_code_numbered(int64_t number);
const struct cuda_code *cuda_code_named(const char *name, size_t size);
