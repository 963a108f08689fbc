#include "model/clusters.h"

/* Bounds of the search for groups, which starts at the usual size. */
#define FIT_MAX_GROUP_SMS 32
#define FIT_MAX_STEPS 50000 /* for each size of the largest group */
#define FIT_USUAL_GROUP_SMS 16

/* Fitted to cudaOccupancyMaxActiveClusters on one H100 SXM5. */
static const struct sm_groups hopper_132 = {12, {18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2}};

static int64_t held_by_group(int64_t sms, int64_t size, int blocks_per_sm)
{
    return sms < size ? 0 : sms * min_of(blocks_per_sm, CLUSTERS_MAX_BLOCKS_PER_SM) / size;
}

static bool has_own_groups(const struct gpu *gpu, int64_t sm_count)
{
    return gpu->sm_groups.count > 0 && sm_count == gpu->sm_count;
}

int64_t clusters_largest_size(const struct gpu *gpu, int64_t sm_count)
{
    int64_t largest = 0;

    if (!gpu->arch.max_cluster_size)
        return 1;
    if (!has_own_groups(gpu, sm_count))
        return min_of(sm_count ? sm_count : INT32_MAX, CLUSTERS_LARGEST_SIZE);
    for (int i = 0; i < gpu->sm_groups.count; i++)
        largest = max_of(largest, gpu->sm_groups.sms[i]);
    return min_of(largest, CLUSTERS_LARGEST_SIZE);
}

struct cluster_room clusters_room(const struct gpu *gpu, int64_t sm_count, int64_t size,
                                  int blocks_per_sm)
{
    const struct sm_groups whole = {1, {(int)sm_count}}, *groups = &whole;
    struct cluster_room room = {.basis = BASIS_UPPER_BOUND};

    if (has_own_groups(gpu, sm_count)) {
        groups = &gpu->sm_groups;
        room.basis = BASIS_SM_GROUPS;
    } else if (gpu->capability == 90 && sm_count == 132) {
        groups = &hopper_132;
        room.basis = BASIS_ESTIMATE;
    }
    for (int i = 0; i < groups->count; i++) {
        int64_t held = held_by_group(groups->sms[i], size, blocks_per_sm);

        room.clusters += held;
        room.sms += min_of(groups->sms[i], held * size);
    }
    return room;
}

/* Takes a group's clusters out of the table. False if what is left cannot come from groups that are
 * no larger. */
static bool take_group(struct cluster_table *left, int sms)
{
    for (int size = 1; size <= left->largest_size; size++)
        for (int blocks = 1; blocks <= CLUSTERS_MAX_BLOCKS_PER_SM; blocks++) {
            int *held = &left->held[blocks - 1][size - 1];

            *held -= (int)held_by_group(sms, size, blocks);
            if (*held < 0 || (*held > 0 && (size > sms || left->held[0][0] < size)))
                return false;
        }
    return true;
}

/* Tries `sms` as the next group. Clusters of one block, one on each SM, count the SMs left. */
// NOLINTNEXTLINE(misc-no-recursion): at most GPU_MAX_SM_GROUPS deep
static bool fit_from(struct cluster_table left, int sms, struct sm_groups *groups, int *steps)
{
    if (++*steps > FIT_MAX_STEPS || groups->count == GPU_MAX_SM_GROUPS || !take_group(&left, sms))
        return false;
    groups->sms[groups->count++] = sms;
    if (left.held[0][0] == 0)
        return true;
    for (int next = sms; next > 0; next--)
        if (fit_from(left, next, groups, steps))
            return true;
    groups->count--;
    return false;
}

bool clusters_fit_groups(struct cluster_table table, struct sm_groups *groups)
{
    groups->count = 0;
    for (int i = 0; table.largest_size > 0 && i < FIT_MAX_GROUP_SMS; i++) {
        int largest = (FIT_USUAL_GROUP_SMS - 1 + i) % FIT_MAX_GROUP_SMS + 1, steps = 0;

        if (fit_from(table, largest, groups, &steps))
            return true;
    }
    return false;
}
