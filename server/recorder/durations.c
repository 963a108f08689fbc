#include "recorder/durations.h"

#include <stdlib.h>
#include <string.h>

#define SIGNIFICANT_BITS 8

/* The durations that agree in their leading bits. */
struct duration_bin {
    uint64_t floor_ns, count, total_ns;
};

static uint64_t floor_of(uint64_t ns)
{
    int spare_bits = 64 - __builtin_clzll(ns | 1) - SIGNIFICANT_BITS;

    return spare_bits > 0 ? ns >> spare_bits << spare_bits : ns;
}

static bool insert_bin(struct durations *d, uint32_t at, uint64_t floor_ns)
{
    if (d->bin_count == d->bin_capacity) {
        uint32_t capacity = 2 * d->bin_capacity + 1;
        struct duration_bin *bins = realloc(d->bins, capacity * sizeof *bins);

        if (!bins)
            return false;
        d->bins = bins;
        d->bin_capacity = capacity;
    }
    memmove(d->bins + at + 1, d->bins + at, (d->bin_count++ - at) * sizeof *d->bins);
    d->bins[at] = (struct duration_bin){floor_ns};
    return true;
}

bool durations_add(struct durations *d, uint64_t ns)
{
    const uint64_t floor_ns = floor_of(ns);
    uint32_t at = 0;

    for (uint32_t end = d->bin_count; at < end;) {
        uint32_t middle = (at + end) / 2;

        if (d->bins[middle].floor_ns < floor_ns)
            at = middle + 1;
        else
            end = middle;
    }
    if ((at == d->bin_count || d->bins[at].floor_ns != floor_ns) && !insert_bin(d, at, floor_ns))
        return false;
    d->bins[at].count++;
    d->bins[at].total_ns += ns;
    d->count++;
    d->total_ns += ns;
    return true;
}

/* The mean of the bin that holds the duration of this rank, counted from 0. */
static uint64_t at_rank(const struct duration_bin *bin, uint64_t rank)
{
    for (; rank >= bin->count; bin++)
        rank -= bin->count;
    return bin->total_ns / bin->count;
}

uint64_t durations_median_ns(const struct durations *d)
{
    return (at_rank(d->bins, (d->count - 1) / 2) + at_rank(d->bins, d->count / 2)) / 2;
}
