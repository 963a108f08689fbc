/* What the bank-conflicts probe's host code and kernels share. */
#pragma once

#include <stdint.h>

enum {
    BANK_LANES = 32,
    BANK_TABLE_BYTES = 4096,
    BANK_SEGMENTS = 9,
    BANK_LOADS_PER_SEGMENT = 1024,
    BANK_STORE_WARPS = 16,
};

struct bank_output {
    uint32_t segment_cycles[BANK_SEGMENTS];
    uint32_t offsets[BANK_LANES]; /* where each lane's last load pointed */
};

struct bank_job {
    uint32_t offsets[BANK_LANES]; /* in bytes, within the table */
    struct bank_output *output;
};

/* Each takes one struct bank_job, in one block of up to BANK_LANES threads. Kernel N loads
 * elements of 2^N bytes. */
extern const void *const bank_load_kernels[5];

/* Kernel N moves 2^N matrices. A load takes one whole warp, and a store BANK_STORE_WARPS. On a GPU
 * without the instruction they write no output. */
extern const void *const bank_load_matrix_kernels[3], *const bank_store_matrix_kernels[3];
