#include "model/clusters.h"
#include "support/unit.h"

static struct cluster_table table_of(const struct sm_groups *groups, int largest_size)
{
    struct cluster_table table = {largest_size};
    struct gpu gpu = {.sm_groups = *groups};

    for (int i = 0; i < groups->count; i++)
        gpu.sm_count += groups->sms[i];
    for (int blocks = 1; blocks <= CLUSTERS_MAX_BLOCKS_PER_SM; blocks++)
        for (int size = 1; size <= largest_size; size++)
            table.held[blocks - 1][size - 1] =
                (int)clusters_room(&gpu, gpu.sm_count, size, blocks).clusters;
    return table;
}

static void the_fitted_groups_give_the_table_back(void **state)
{
    static const struct {
        int largest_size;
        struct sm_groups groups;
    } cards[] = {
        {16, {12, {18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2}}},
        {16, {8, {20, 20, 18, 18, 18, 18, 18, 18}}},
        {8, {11, {16, 16, 16, 16, 16, 16, 16, 16, 14, 14, 14}}},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        struct cluster_table table = table_of(&cards[i].groups, cards[i].largest_size);
        struct sm_groups found;

        assert_true(clusters_fit_groups(table, &found));
        struct cluster_table again = table_of(&found, table.largest_size);

        assert_memory_equal(&again, &table, sizeof table);
        table.held[2][0]++;
        assert_false(clusters_fit_groups(table, &found));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fitted_groups_give_the_table_back)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
