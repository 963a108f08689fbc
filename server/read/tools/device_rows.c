#include "read/tools/device_rows.h"

#include "base/common.h"
#include "read/text/scan.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Old builds print -1 cores per SM for a GPU that they do not know. */
static json_t *count(const char **at)
{
    int sign = scan_words(at, "-") ? -1 : 1;
    int64_t value;

    return scan_count(at, &value) ? json_integer(sign * value) : NULL;
}

static json_t *next_count(const char **at)
{
    *at += strcspn(*at, "-0123456789");
    return count(at);
}

/* A number without its unit may have been cut off. */
static json_t *count_in(const char **at, const char *unit)
{
    int64_t value;

    return scan_count(at, &value) && scan_words(at, unit) ? json_integer(value) : NULL;
}

static json_t *bytes(const char **at)
{
    return count_in(at, "b");
}

static json_t *bits(const char **at)
{
    return count_in(at, "-");
}

/* "2048 MBytes (2147483648 bytes)", or either half. */
static json_t *memory(const char **at)
{
    const char *start = *at;
    int64_t mib;

    if (!scan_count(at, &mib) || !scan_words(at, "MBytes")) {
        *at = start;
        return bytes(at);
    }
    json_t *exact = scan_words(at, "(") ? bytes(at) : NULL;

    return exact ? exact : json_integer(min_of(mib, INT64_MAX / MIB) * MIB);
}

static json_t *megahertz(const char **at)
{
    static const struct {
        const char *name;
        double mhz;
    } units[] = {{"MHz", 1}, {"GHz", 1e3}, {"kHz", 1e-3}, {"kilohertz", 1e-3}};
    struct decimal value;

    if (!scan_decimal(at, &value))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (scan_words(at, units[i].name))
            return json_integer(llround(decimal_value(value) * units[i].mhz));
    return NULL;
}

static json_t *digits(const char **at)
{
    int64_t value;

    return scan_digits(at, &value) ? json_integer(value) : NULL;
}

static json_t *after_point(const char **at)
{
    return scan_words(at, ".") || scan_words(at, ",") ? digits(at) : NULL;
}

/* Until CUDA 4, release 3.2 was printed as 3.20. */
static json_t *version(const char **at)
{
    int64_t major, minor;

    scan_words(at, "/");
    if (!scan_digits(at, &major) || !(scan_words(at, ".") || scan_words(at, ",")) ||
        !scan_digits(at, &minor) || major > 99 || minor > 99)
        return NULL;
    if (major == 0)
        return json_null();
    return json_sprintf("%d.%d", (int)major, (int)(major <= 4 && minor >= 10 ? minor / 10 : minor));
}

static json_t *yes_or_no(const char **at)
{
    if (scan_words(at, "Yes") || scan_words(at, "Enabled") || scan_words(at, "TCC"))
        return json_true();
    if (scan_words(at, "No") || scan_words(at, "Disabled") || scan_words(at, "WDDM") ||
        scan_words(at, "MCDM"))
        return json_false();
    return NULL;
}

static json_t *copy_engines(const char **at)
{
    if (scan_words(at, "No"))
        return json_integer(0);
    if (!scan_words(at, "Yes"))
        return NULL;
    return scan_words(at, "with") ? count_in(at, "c") : json_null();
}

/* Newer releases put the mode on the next line, in angle brackets. */
static json_t *compute_mode(const char **at)
{
    static const char *const modes[][2] = {{"Default (multiple", "default"},
                                           {"Exclusive (only", "exclusive_thread"},
                                           {"Prohibited (no", "prohibited"},
                                           {"Exclusive Process (", "exclusive_process"}};

    scan_words(at, "<");
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (scan_words(at, modes[i][0]))
            return json_string(modes[i][1]);
    return json_null();
}

static json_t *shape(const char **at)
{
    int64_t sizes[3];

    if (!scan_shape(at, sizes))
        return NULL;
    return json_pack("[I, I, I]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
}

/* "(16384, 16384)", whose comma could also be taken for one of thousands. */
static json_t *bracketed(const char **at, size_t size, bool (*scan)(const char **, int64_t *))
{
    const char *text = *at;
    json_t *list = json_array();
    int64_t value;

    while (json_array_size(list) < size && scan_words(&text, text == *at ? "(" : ",") &&
           scan(&text, &value))
        json_array_append_new(list, json_integer(value));
    if (json_array_size(list) == size && scan_words(&text, ")")) {
        *at = text;
        return list;
    }
    json_decref(list);
    return NULL;
}

static json_t *extent(const char **at, const char *label, size_t size)
{
    if (!scan_past(at, label))
        return NULL;
    json_t *list = bracketed(at, size, scan_count);

    return list ? list : bracketed(at, size, scan_digits);
}

static json_t *texture_1d(const char **at)
{
    return scan_past(at, "1D=(") ? count_in(at, ")") : NULL;
}

static json_t *texture_2d(const char **at)
{
    return extent(at, "2D=", 2);
}

static json_t *texture_3d(const char **at)
{
    return extent(at, "3D=", 3);
}

/* Old releases end the line with the count, so only its roundness shows that it is whole. */
static json_t *with_layers(json_t *list, const char **at)
{
    json_t *layers = next_count(at);
    bool is_whole = json_integer_value(layers) % 256 == 0;

    if (json_array_append_new(list, layers) == 0 && is_whole)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *layered_1d(const char **at)
{
    return with_layers(extent(at, "1D=", 1), at);
}

static json_t *layered_2d(const char **at)
{
    return with_layers(extent(at, "2D=", 2), at);
}

#define CORES {"sm_count", next_count}, {"cores_per_sm", next_count}, {"cores", next_count},
#define TEXTURES                                                                                   \
    {"max_texture_1d", texture_1d}, {"max_texture_2d", texture_2d}, {"max_texture_3d", texture_3d},

/* A label comes before any other that it begins with. */
static const struct device_row rows[] = {
    {"CUDA Driver Version / Runtime Version",
     {{"cuda_driver_version", version}, {"cuda_runtime_version", version}}},
    {"CUDA Driver Version", {{"cuda_driver_version", version}}},
    {"CUDA Runtime Version", {{"cuda_runtime_version", version}}},
    {"CUDA Capability Major/Minor version number", {{"major", digits}, {"minor", after_point}}},
    {"CUDA Capability Major revision number", {{"major", digits}}},
    {"CUDA Capability Minor revision number", {{"minor", digits}}},
    {"Major revision number", {{"major", digits}}},
    {"Minor revision number", {{"minor", digits}}},

    {"Multiprocessors x Cores/MP = Cores", {CORES}},
    {"Number of multiprocessors", {{"sm_count", count}}},
    {"Number of cores", {{"cores", count}}},
    {"GPU Max Clock rate", {{"max_sm_clock_mhz", megahertz}}},
    {"GPU Clock rate", {{"max_sm_clock_mhz", megahertz}}},
    {"GPU Clock Speed", {{"max_sm_clock_mhz", megahertz}}},
    {"Clock rate", {{"max_sm_clock_mhz", megahertz}}},

    {"Total amount of global memory", {{"memory_bytes", memory}}},
    {"Memory Clock rate", {{"max_memory_clock_mhz", megahertz}}},
    {"Memory Bus Width", {{"memory_bus_bits", bits}}},
    {"L2 Cache Size", {{"l2_bytes", bytes}}},
    {"Total amount of constant memory", {{"constant_memory_bytes", bytes}}},
    {"Maximum memory pitch", {{"max_pitch_bytes", bytes}}},
    {"Device has ECC support enabled", {{"ecc_enabled", yes_or_no}}},
    {"Device has ECC support", {{"ecc_enabled", yes_or_no}}},

    {"Total amount of shared memory per block", {{"max_shared_per_block", count}}},
    {"Total shared memory per multiprocessor", {{"shared_per_sm_max", count}}},
    {"Total number of registers available per block", {{"max_registers_per_block", count}}},
    {"Warp size", {{"warp_size", count}}},
    {"Maximum number of threads per multiprocessor", {{"max_threads_per_sm", count}}},
    {"Maximum number of threads per block", {{"max_threads_per_block", count}}},
    {"Max dimension size of a thread block (x,y,z)", {{"max_block_dims", shape}}},
    {"Maximum sizes of each dimension of a block", {{"max_block_dims", shape}}},
    {"Max dimension size of a grid size (x,y,z)", {{"max_grid_dims", shape}}},
    {"Maximum sizes of each dimension of a grid", {{"max_grid_dims", shape}}},

    {"Maximum Texture Dimension Size (x,y,z)", {TEXTURES}},
    {"Max Texture Dimension Size (x,y,z)", {TEXTURES}},
    {"Max Texture Dimension Sizes", {TEXTURES}},
    {"Maximum Layered 1D Texture Size, (num) layers", {{"max_texture_1d_layered", layered_1d}}},
    {"Maximum Layered 2D Texture Size, (num) layers", {{"max_texture_2d_layered", layered_2d}}},
    {"Max Layered Texture Size (dim) x layers",
     {{"max_texture_1d_layered", layered_1d}, {"max_texture_2d_layered", layered_2d}}},
    {"Texture alignment", {{"texture_alignment_bytes", bytes}}},

    {"Concurrent copy and kernel execution", {{"copy_engines", copy_engines}}},
    {"Concurrent copy and execution", {{"copy_engines", copy_engines}}},
    {"Concurrent kernel execution", {{"concurrent_kernels", yes_or_no}}},
    {"Run time limit on kernels", {{"kernel_time_limit", yes_or_no}}},
    {"Device supports Compute Preemption", {{"compute_preemption", yes_or_no}}},
    {"Supports Cooperative Kernel Launch", {{"cooperative_launch", yes_or_no}}},
    {"Supports MultiDevice Co-op Kernel Launch", {{"cooperative_multi_device_launch", yes_or_no}}},
    {"Compute Mode", {{"compute_mode", compute_mode}}},
    {"<", {{"compute_mode", compute_mode}}},

    {"Integrated GPU sharing Host Memory", {{"integrated", yes_or_no}}},
    {"Integrated", {{"integrated", yes_or_no}}},
    {"Support host page-locked memory mapping", {{"can_map_host_memory", yes_or_no}}},
    {"Device supports Unified Addressing (UVA)", {{"unified_addressing", yes_or_no}}},
    {"Device supports Managed Memory", {{"managed_memory", yes_or_no}}},
    {"Device is using TCC driver mode", {{"tcc_driver", yes_or_no}}},
    {"CUDA Device Driver Mode (TCC or WDDM)", {{"tcc_driver", yes_or_no}}},
    {"Device PCI Domain ID / Bus ID / location ID",
     {{"pci_domain_id", count}, {"pci_bus_id", next_count}, {"pci_device_id", next_count}}},
    {"Device PCI Bus ID / PCI location ID", {{"pci_bus_id", count}, {"pci_device_id", next_count}}},
};

/* "( 8) Multiprocessors, (128) CUDA Cores/MP: 1024 CUDA Cores" has a value before its label. */
static const struct device_row counted_first = {"Multiprocessors", {CORES}};

const struct device_row *device_row_find(const char **at)
{
    const char *text = *at;
    int64_t sm_count;

    if (scan_words(&text, "(") && scan_digits(&text, &sm_count) && scan_words(&text, ")"))
        return scan_words(&text, counted_first.label) ? &counted_first : NULL;
    int first = toupper((unsigned char)**at);

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].label[0] == first && scan_words(at, rows[i].label))
            return &rows[i];
    return NULL;
}
