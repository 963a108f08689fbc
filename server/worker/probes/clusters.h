/* Counts the clusters of each size that the GPU holds at once, with one block on each SM. */
#pragma once

#include "worker/findings/clusters.h"
#include "worker/probe.h"

/* Leaves `clusters` empty on a GPU that has none. A failure goes to clusters->error. */
void clusters_count(const struct probe *probe, struct clusters *clusters);
