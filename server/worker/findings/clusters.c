#include "worker/findings/clusters.h"

static double idle_sms(const struct clusters *clusters, int size)
{
    return clusters->sm_count - size * clusters->held[size - 1];
}

static void add_plots(const struct clusters *clusters, struct result *result)
{
    const struct axis x = {"axis.cluster_size", UNIT_BLOCKS};
    size_t count = (size_t)clusters->largest_size;
    double sizes[CLUSTERS_MAX_SIZE], idle[CLUSTERS_MAX_SIZE];

    for (int size = 1; size <= clusters->largest_size; size++) {
        sizes[size - 1] = size;
        idle[size - 1] = idle_sms(clusters, size);
    }
    result_add_plot(result,
                    &(struct plot){"clusters", x, {"axis.clusters", UNIT_COUNT}, count, sizes});
    result_add_line(result, "measured", "figure.measured", clusters->held);
    result_add_line(result, "runtime_api", "figure.runtime_api", clusters->runtime_api);
    result_add_plot(
        result, &(struct plot){"clusters_idle", x, {"axis.idle_sms", UNIT_COUNT}, count, sizes});
    result_add_line(result, "idle", "axis.idle_sms", idle);
}

/* The smallest size that leaves an SM idle, or one more than the largest. */
static int first_wasteful_size(const struct clusters *clusters)
{
    int size = 1;

    while (size <= clusters->largest_size && idle_sms(clusters, size) <= 0)
        size++;
    return size;
}

static int most_wasteful_size(const struct clusters *clusters)
{
    int worst = 1;

    for (int size = 2; size <= clusters->largest_size; size++)
        if (idle_sms(clusters, size) > idle_sms(clusters, worst))
            worst = size;
    return worst;
}

/* Clusters of one block are the control: they must reach every SM. */
static const char *finding(const struct clusters *clusters)
{
    if (idle_sms(clusters, 1) != 0)
        return "finding.clusters.unsure";
    return first_wasteful_size(clusters) > clusters->largest_size ? "finding.clusters.none_idle"
                                                                  : "finding.clusters.idle";
}

void clusters_report(const struct clusters *clusters, struct result *result)
{
    if (clusters->error)
        result_say(result, SENTENCE("finding.clusters.failed", TEXT("error", clusters->error)));
    if (clusters->error || clusters->largest_size == 0)
        return;

    int worst = most_wasteful_size(clusters);

    add_plots(clusters, result);
    result_say(result, SENTENCE(finding(clusters), NUMBER("sms", clusters->sm_count),
                                NUMBER("filling", first_wasteful_size(clusters) - 1),
                                NUMBER("size", worst), NUMBER("held", clusters->held[worst - 1]),
                                NUMBER("idle", idle_sms(clusters, worst))));
}

void clusters_report_launch(const struct cluster_launch *launch, struct result *result)
{
    if (launch->size == 0)
        return;
    const char *key = launch->measured == launch->predicted ? "finding.clusters.confirmed"
                      : launch->has_groups                  ? "finding.clusters.differs"
                                                            : "finding.clusters.no_groups";

    result_add_figure(result, "clusters_predicted", launch->predicted, UNIT_COUNT);
    result_add_figure(result, "clusters_runtime_api", launch->runtime_api, UNIT_COUNT);
    result_add_figure(result, "clusters_measured", launch->measured, UNIT_COUNT);
    result_add_figure(result, "clustered_blocks_per_sm", launch->blocks_per_sm, UNIT_BLOCKS);
    result_say(result,
               SENTENCE(key, NUMBER("size", launch->size), NUMBER("measured", launch->measured),
                        NUMBER("predicted", launch->predicted),
                        NUMBER("blocks", launch->blocks_per_sm)));
}
