/* Two buffers of data that can be checked, for the probes that time moving it. */
#pragma once

#include "worker/probe.h"
#include "worker/probes/bandwidth_kernels.h"

/* Allocates *bytes, or fewer as probe_allocate does, rounded down to a multiple of `unit`. The
 * source starts at the beginning and the target halfway. Call buffers_close even if it fails. */
bool buffers_open(const struct probe *probe, size_t unit, size_t *bytes,
                  struct checked_buffers *buffers);
void buffers_close(struct checked_buffers *buffers);

/* Queues one of the kernels of bandwidth_kernels.h over whole tiles, `passes` times in one grid. */
bool buffers_launch(const struct probe *probe, const void *kernel, struct checked_buffers buffers,
                    size_t bytes, unsigned passes);

/* Makes all data written so far stale. */
void buffers_change_salt(struct checked_buffers *buffers);

/* Fills the start of the source with data that is new. */
bool buffers_refill(const struct probe *probe, struct checked_buffers *buffers, size_t bytes);

/* Fails the run if any read so far has found wrong data. */
bool buffers_check_reads(const struct probe *probe, const struct checked_buffers *buffers);

/* The same, after reading the start of the target, which must equal that of the source. */
bool buffers_check_copy(const struct probe *probe, const struct checked_buffers *buffers,
                        size_t bytes);
