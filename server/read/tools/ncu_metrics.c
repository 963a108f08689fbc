#include "read/tools/ncu_metrics.h"

#include "model/catalogue.h"
#include "model/gpu.h"
#include "model/launch.h"
#include "read/text/scan.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define MAX_GRID SCAN_MAX_COUNT
#define MAX_SM_COUNT 65536

enum kind {
    KIND_COUNT,
    KIND_SIZE,
    KIND_PERCENT,
    KIND_PREFERENCE,
    KIND_DEVICE
};

#define DEMAND(kind, min, max) kind, STATISTIC_MAXIMUM, min, max
#define SIZE DEMAND(KIND_SIZE, 0, INT32_MAX / 2)
#define LIMIT KIND_COUNT, STATISTIC_MINIMUM, 0, INT32_MAX

static const struct {
    const char *label, *raw_name;
    enum kind kind;
    enum statistic statistic; /* the one to take from a summary */
    int64_t min, max;
} metrics[METRIC_COUNT] = {
    [METRIC_THREADS] = {"Block Size", "launch__block_size", DEMAND(KIND_COUNT, 1, INT32_MAX)},
    [METRIC_GRID] = {"Grid Size", "launch__grid_size", DEMAND(KIND_COUNT, 1, MAX_GRID)},
    [METRIC_REGISTERS] = {"Registers Per Thread", "launch__registers_per_thread",
                          DEMAND(KIND_COUNT, 0, INT32_MAX)},
    [METRIC_STATIC_SHARED] = {"Static Shared Memory Per Block",
                              "launch__shared_mem_per_block_static", SIZE},
    [METRIC_DYNAMIC_SHARED] = {"Dynamic Shared Memory Per Block",
                               "launch__shared_mem_per_block_dynamic", SIZE},
    [METRIC_SHARED_CAPACITY] = {"Shared Memory Configuration Size",
                                "launch__shared_mem_config_size", SIZE},
    [METRIC_CACHE_PREFERENCE] = {"Function Cache Configuration", "launch__func_cache_config",
                                 DEMAND(KIND_PREFERENCE, PREFER_NONE, PREFER_EQUAL)},
    [METRIC_BARRIERS] = {NULL, "launch__barrier_count", DEMAND(KIND_COUNT, 0, INT32_MAX)},
    [METRIC_CLUSTER] = {"Cluster Size", "launch__cluster_size", DEMAND(KIND_COUNT, 0, INT32_MAX)},
    [METRIC_SM_COUNT] = {"# SMs", "launch__sm_count", DEMAND(KIND_COUNT, 1, MAX_SM_COUNT)},
    [METRIC_DEVICE_SM_COUNT] = {NULL, "device__attribute_multiprocessor_count",
                                DEMAND(KIND_COUNT, 1, MAX_SM_COUNT)},
    [METRIC_MAJOR] = {NULL, "device__attribute_compute_capability_major",
                      DEMAND(KIND_COUNT, 1, 99)},
    [METRIC_MINOR] = {NULL, "device__attribute_compute_capability_minor", DEMAND(KIND_COUNT, 0, 9)},
    [METRIC_DEVICE] = {NULL, "device__attribute_display_name", DEMAND(KIND_DEVICE, 0, INT32_MAX)},
    [METRIC_OCCUPANCY] = {"Theoretical Occupancy", "sm__maximum_warps_per_active_cycle_pct",
                          KIND_PERCENT, STATISTIC_MINIMUM, 0, 10000},
    /* Measured over several passes, it can come out above 100%. */
    [METRIC_ACHIEVED_OCCUPANCY] = {"Achieved Occupancy",
                                   "sm__warps_active.avg.pct_of_peak_sustained_active",
                                   KIND_PERCENT, STATISTIC_AVERAGE, 0, INT32_MAX},
    [METRIC_LIMIT_BLOCKS] = {"Block Limit SM", "launch__occupancy_limit_blocks", LIMIT},
    [METRIC_LIMIT_WARPS] = {"Block Limit Warps", "launch__occupancy_limit_warps", LIMIT},
    [METRIC_LIMIT_REGISTERS] = {"Block Limit Registers", "launch__occupancy_limit_registers",
                                LIMIT},
    [METRIC_LIMIT_SHARED] = {"Block Limit Shared Mem", "launch__occupancy_limit_shared_mem", LIMIT},
    [METRIC_LIMIT_BARRIERS] = {"Block Limit Barriers", "launch__occupancy_limit_barriers", LIMIT},
};

static const struct {
    const char *name;
    int64_t bytes;
} units[] = {
    {"byte", 1},        {"bytes", 1},    {"B", 1},      {"Kbyte", 1000}, {"KB", 1000},
    {"Mbyte", 1000000}, {"MB", 1000000}, {"KiB", KIB},  {"Kibyte", KIB}, {"MiB", MIB},
    {"Mibyte", MIB},    {"register"},    {"registers"}, {"block"},       {"blocks"},
    {"thread"},         {"cluster"},     {"SM"},        {"%"},
};

static const char *const preferences[] = {[PREFER_NONE] = "PreferNone",
                                          [PREFER_SHARED] = "PreferShared",
                                          [PREFER_L1] = "PreferL1",
                                          [PREFER_EQUAL] = "PreferEqual"};

const char *ncu_metric_label(enum metric metric)
{
    return metrics[metric].label ? metrics[metric].label : metrics[metric].raw_name;
}

/* Case counts, which keeps prose and other tools' tables out. */
static bool scan_name(const char **at, const char *name)
{
    if (!name || **at != *name)
        return false;
    size_t size = strlen(name);

    if (strncmp(*at, name, size) != 0 || isalnum((unsigned char)(*at)[size]) || (*at)[size] == '_')
        return false;
    *at += size;
    return true;
}

bool ncu_scan_metric(const char **at, enum metric *metric, bool *is_raw)
{
    for (int row = 0; row < METRIC_COUNT; row++) {
        *is_raw = scan_name(at, metrics[row].raw_name);
        if (!*is_raw && !scan_name(at, metrics[row].label))
            continue;
        const char *text = *at;

        if (scan_words(&text, "(") && scan_name(&text, metrics[row].raw_name) &&
            scan_words(&text, ")"))
            *at = text;
        *metric = (enum metric)row;
        return true;
    }
    return false;
}

int64_t ncu_scan_unit(const char **at)
{
    const char *text = *at + strspn(*at, " [");
    size_t size = strcspn(text, " /]|");

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strlen(units[i].name) == size && strncasecmp(text, units[i].name, size) == 0) {
            *at = text + strcspn(text, " |");
            return units[i].bytes;
        }
    return 0;
}

/* Counts have decimals only in a summary, and never three: "1.024" has a thousands point. */
static bool to_whole(struct decimal number, int64_t *value)
{
    double exact = number.places == 3 ? (double)number.digits : decimal_value(number);

    *value = llround(exact);
    return exact == (double)*value;
}

/* A scaled size has two decimals or more, although its final zeros may have been dropped. */
static bool to_size(struct decimal number, int64_t unit, struct figure *figure)
{
    figure->lacks_unit = unit == 0 && number.digits > 0;
    if (unit <= 1 && to_whole(number, &figure->value))
        return true;
    double scale = unit ? (double)unit : 1000, bytes = decimal_value(number) * scale;

    if (unit == 1 || bytes > INT32_MAX)
        return false;
    figure->value = llround(bytes);
    figure->margin = bytes > 0 ? (int64_t)(scale / 2 / pow(10, fmax(number.places, 2))) : 0;
    return true;
}

static bool scan_number(const char **at, enum kind kind, int64_t unit, struct figure *figure)
{
    struct decimal number;

    if (!scan_decimal(at, &number))
        return false;
    int64_t unit_after = ncu_scan_unit(at);

    if (**at && !strchr(" |", **at))
        return false;
    if (kind == KIND_SIZE)
        return to_size(number, unit ? unit : unit_after, figure);
    if (kind == KIND_COUNT)
        return to_whole(number, &figure->value);
    figure->value = llround(decimal_value(number) * 100);
    return true;
}

static bool scan_preference(const char **at, int64_t *value)
{
    scan_words(at, "cudaFunc");
    scan_words(at, "Cache");
    for (*value = 0; *value < (int64_t)COUNT_OF(preferences); ++*value)
        if (scan_words(at, preferences[*value]))
            return true;
    return false;
}

/* Where the device is given by its index, or is not in the catalogue, the value is 0. */
static bool scan_device(const char **at, int64_t *value)
{
    struct catalogue_matches matches = {0};
    size_t size = strlen(*at);

    if (size < GPU_MAX_NAME_BYTES && strspn(*at, " 0123456789") < size)
        catalogue_match(*at, &matches);
    *value = matches.capability;
    *at += size;
    return true;
}

struct figure ncu_scan_figure(const char **at, enum metric metric, int64_t unit)
{
    enum kind kind = metrics[metric].kind;
    struct figure figure = {0};
    bool is_read = kind == KIND_PREFERENCE ? scan_preference(at, &figure.value)
                   : kind == KIND_DEVICE   ? scan_device(at, &figure.value)
                                           : scan_number(at, kind, unit, &figure);

    figure.is_valid =
        is_read && figure.value >= metrics[metric].min && figure.value <= metrics[metric].max;
    return figure;
}

struct figure ncu_summarise(enum metric metric, const struct figure figures[STATISTIC_COUNT])
{
    struct figure figure = figures[metrics[metric].statistic];

    figure.is_varying = figures[STATISTIC_MINIMUM].value != figures[STATISTIC_MAXIMUM].value;
    return figure;
}
