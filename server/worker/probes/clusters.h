/* Counts the clusters of each size that the GPU holds at once, with one block on each SM. */
#pragma once

#include "worker/findings/clusters.h"
#include "worker/probe.h"

/* Leaves `clusters` empty on a GPU that has none. A failure goes to clusters->error. */
void clusters_count(const struct probe *probe, struct clusters *clusters);

/* Lets the counting kernel take this much shared memory and any size of cluster that the GPU has.
 */
cudaError_t clusters_prepare(size_t shared_bytes, int *largest_size);

/* What cudaOccupancyMaxActiveClusters answers for the prepared kernel. */
cudaError_t clusters_ask_runtime(unsigned size, size_t shared_bytes, int *held);
