/* Two buffers of data that can be checked, for the probes that time moving it. */
#pragma once

#include "worker/probe.h"
#include "worker/probes/bandwidth_kernels.h"

/* Allocates *bytes, or fewer as probe_allocate does, rounded down to a multiple of `unit`. The
 * source starts at the beginning and the target halfway. Call traffic_close even if it fails. */
bool traffic_open(const struct probe *probe, size_t unit, size_t *bytes, struct traffic *traffic);
void traffic_close(struct traffic *traffic);

/* Queues one of the kernels of bandwidth_kernels.h over whole tiles, `passes` times in one grid. */
bool traffic_launch(const struct probe *probe, const void *kernel, struct traffic traffic,
                    size_t bytes, unsigned passes);

/* Makes all data written so far stale. */
void traffic_change_salt(struct traffic *traffic);

/* Fills the start of the source with data that is new. */
bool traffic_refill(const struct probe *probe, struct traffic *traffic, size_t bytes);

/* Fails the run if any read so far has found wrong data. */
bool traffic_check_reads(const struct probe *probe, const struct traffic *traffic);

/* The same, after reading the start of the target, which must equal that of the source. */
bool traffic_check_copy(const struct probe *probe, const struct traffic *traffic, size_t bytes);
