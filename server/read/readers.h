/* The steps of reading a paste, in their order. */
#pragma once

#include "read/paste.h"

/* Fills paste->lines from the bytes. */
void clean_paste(struct paste *paste, const char *bytes, size_t size);

/* ptxas, nvlink and cuobjdump -res-usage. */
void build_log_read(struct paste *paste);

/* Nsight Compute's text and CSV. */
void ncu_read(struct paste *paste);

void device_query_read(struct paste *paste);

/* Comes after the other readers and the defaults, since a diagnosis may draw on their findings. */
void errors_read(struct paste *paste);
