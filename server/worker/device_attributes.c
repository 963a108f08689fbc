#include "worker/device_attributes.h"

#include <math.h>

#include "model/arch.h"
#include "worker/versions.h"

enum {
    MAX_ATTRIBUTES_PER_MEMBER = 3,
    MAX_NAME_BYTES = 256,
    KHZ_PER_MHZ = 1000,
};

/* What a reader is given: the device, and the values of the attributes that its row names. */
struct source {
    const struct driver *driver;
    int index;
    int count;
    int values[MAX_ATTRIBUTES_PER_MEMBER];
};

/* A reader returns NULL where the fact is unknown. It is not called, and the member is null,
 * when the driver does not know one of the row's attributes. */
struct member {
    const char *name;
    json_t *(*read)(const struct source *source);
    CUdevice_attribute attributes[MAX_ATTRIBUTES_PER_MEMBER];
};

static json_t *number(const struct source *source)
{
    return json_integer(source->values[0]);
}

static json_t *flag(const struct source *source)
{
    return json_boolean(source->values[0]);
}

static json_t *list(const struct source *source)
{
    json_t *values = json_array();

    for (int i = 0; i < source->count; i++)
        json_array_append_new(values, json_integer(source->values[i]));
    return values;
}

static json_t *megahertz(const struct source *source)
{
    int khz = source->values[0];

    return khz > 0 ? json_integer((khz + KHZ_PER_MHZ / 2) / KHZ_PER_MHZ) : NULL;
}

static json_t *quotient(const struct source *source)
{
    return source->values[1] > 0 ? json_integer(source->values[0] / source->values[1]) : NULL;
}

static json_t *capability(const struct source *source)
{
    return json_sprintf("%d.%d", source->values[0], source->values[1]);
}

static json_t *ordinal(const struct source *source)
{
    return json_integer(source->index);
}

static json_t *name(const struct source *source)
{
    char text[MAX_NAME_BYTES] = "";

    if (source->driver->get_name(text, sizeof text - 1, source->index) != CUDA_SUCCESS)
        return NULL;
    return json_string(text);
}

static json_t *uuid(const struct source *source)
{
    char text[DRIVER_UUID_BYTES];

    return driver_uuid(source->driver, source->index, text) ? json_string(text) : NULL;
}

static json_t *memory_bytes(const struct source *source)
{
    size_t bytes = 0;

    if (source->driver->total_memory(&bytes, source->index) != CUDA_SUCCESS)
        return NULL;
    return json_integer((json_int_t)bytes);
}

static json_t *driver_version(const struct source *source)
{
    return json_string(version_text(source->driver->version, (char[VERSION_BYTES]){0}));
}

static json_t *runtime_version(const struct source *source)
{
    (void)source;
    return json_string(version_text(version_of_runtime(), (char[VERSION_BYTES]){0}));
}

/* The driver does not report cores, so they are unknown on a GPU newer than our table. */
static int fp32_cores_per_sm(const struct source *source)
{
    const struct arch *arch = arch_find(source->values[0] * 10 + source->values[1]);

    return arch ? arch->fp32_cores_per_sm : 0;
}

static json_t *cores_per_sm(const struct source *source)
{
    int cores = fp32_cores_per_sm(source);

    return cores ? json_integer(cores) : NULL;
}

static json_t *cores(const struct source *source)
{
    json_int_t total = (json_int_t)fp32_cores_per_sm(source) * source->values[2];

    return total ? json_integer(total) : NULL;
}

/* Two transfers per clock on every pin; a GB is 10^9 bytes. On an integrated GPU the driver's clock
 * and width are not those of the pins: a Jetson AGX Orin would get 41.6 GB/s for its 204.8. */
static json_t *peak_bandwidth(const struct source *source)
{
    double gb_per_s = 2.0 * source->values[0] * 1e3 * source->values[1] / 8 / 1e9;
    bool is_integrated = source->values[2];

    return gb_per_s > 0 && !is_integrated ? json_real(round(gb_per_s * 10) / 10) : NULL;
}

static json_t *compute_mode(const struct source *source)
{
    static const char *const modes[] = {"default", "exclusive_thread", "prohibited",
                                        "exclusive_process"};
    size_t mode = (size_t)source->values[0];

    return mode < COUNT_OF(modes) ? json_string(modes[mode]) : NULL;
}

/* The indices of the other devices whose memory this one can address. */
static json_t *peers(const struct source *source)
{
    const struct driver *driver = source->driver;
    json_t *indices = json_array();

    for (int other = 0; other < driver->device_count; other++) {
        int reachable = 0;

        if (other != source->index &&
            driver->can_access_peer(&reachable, source->index, other) == CUDA_SUCCESS && reachable)
            json_array_append_new(indices, json_integer(other));
    }
    return indices;
}

#define CU(attribute) CU_DEVICE_ATTRIBUTE_##attribute
#define CAPABILITY CU(COMPUTE_CAPABILITY_MAJOR), CU(COMPUTE_CAPABILITY_MINOR)

/* For a member that needs a context, which a listing then fills in. */
static json_t *unknown(const struct source *source)
{
    (void)source;
    return NULL;
}

static const struct member members[] = {
    {"index", ordinal, {0}},
    {"name", name, {0}},
    {"uuid", uuid, {0}},
    {"compute_capability", capability, {CAPABILITY}},
    {"cuda_driver_version", driver_version, {0}},
    {"cuda_runtime_version", runtime_version, {0}},

    {"sm_count", number, {CU(MULTIPROCESSOR_COUNT)}},
    {"cores_per_sm", cores_per_sm, {CAPABILITY}},
    {"cores", cores, {CAPABILITY, CU(MULTIPROCESSOR_COUNT)}},
    {"max_sm_clock_mhz", megahertz, {CU(CLOCK_RATE)}},
    {"fp32_to_fp64_ratio", number, {CU(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)}},

    {"warp_size", number, {CU(WARP_SIZE)}},
    {"max_threads_per_block", number, {CU(MAX_THREADS_PER_BLOCK)}},
    {"max_threads_per_sm", number, {CU(MAX_THREADS_PER_MULTIPROCESSOR)}},
    {"max_warps_per_sm", quotient, {CU(MAX_THREADS_PER_MULTIPROCESSOR), CU(WARP_SIZE)}},
    {"max_blocks_per_sm", number, {CU(MAX_BLOCKS_PER_MULTIPROCESSOR)}},
    {"max_block_dims", list, {CU(MAX_BLOCK_DIM_X), CU(MAX_BLOCK_DIM_Y), CU(MAX_BLOCK_DIM_Z)}},
    {"max_grid_dims", list, {CU(MAX_GRID_DIM_X), CU(MAX_GRID_DIM_Y), CU(MAX_GRID_DIM_Z)}},
    {"registers_per_sm", number, {CU(MAX_REGISTERS_PER_MULTIPROCESSOR)}},
    {"max_registers_per_block", number, {CU(MAX_REGISTERS_PER_BLOCK)}},

    {"max_shared_per_block", number, {CU(MAX_SHARED_MEMORY_PER_BLOCK)}},
    {"max_shared_per_block_optin", number, {CU(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)}},
    {"shared_per_sm_max", number, {CU(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)}},
    {"reserved_shared_per_block", number, {CU(RESERVED_SHARED_MEMORY_PER_BLOCK)}},

    {"memory_bytes", memory_bytes, {0}},
    {"max_memory_clock_mhz", megahertz, {CU(MEMORY_CLOCK_RATE)}},
    {"memory_bus_bits", number, {CU(GLOBAL_MEMORY_BUS_WIDTH)}},
    {"peak_bandwidth_gb_per_s",
     peak_bandwidth,
     {CU(MEMORY_CLOCK_RATE), CU(GLOBAL_MEMORY_BUS_WIDTH), CU(INTEGRATED)}},
    {"l2_bytes", number, {CU(L2_CACHE_SIZE)}},
    {"max_persisting_l2_bytes", number, {CU(MAX_PERSISTING_L2_CACHE_SIZE)}},
    {"constant_memory_bytes", number, {CU(TOTAL_CONSTANT_MEMORY)}},
    {"max_pitch_bytes", number, {CU(MAX_PITCH)}},
    {"ecc_enabled", flag, {CU(ECC_ENABLED)}},
    {"l1_caches_globals", flag, {CU(GLOBAL_L1_CACHE_SUPPORTED)}},

    {"max_texture_1d", number, {CU(MAXIMUM_TEXTURE1D_WIDTH)}},
    {"max_texture_2d", list, {CU(MAXIMUM_TEXTURE2D_WIDTH), CU(MAXIMUM_TEXTURE2D_HEIGHT)}},
    {"max_texture_3d",
     list,
     {CU(MAXIMUM_TEXTURE3D_WIDTH), CU(MAXIMUM_TEXTURE3D_HEIGHT), CU(MAXIMUM_TEXTURE3D_DEPTH)}},
    {"max_texture_1d_layered",
     list,
     {CU(MAXIMUM_TEXTURE1D_LAYERED_WIDTH), CU(MAXIMUM_TEXTURE1D_LAYERED_LAYERS)}},
    {"max_texture_2d_layered",
     list,
     {CU(MAXIMUM_TEXTURE2D_LAYERED_WIDTH), CU(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT),
      CU(MAXIMUM_TEXTURE2D_LAYERED_LAYERS)}},
    {"texture_alignment_bytes", number, {CU(TEXTURE_ALIGNMENT)}},
    {"surface_alignment_bytes", number, {CU(SURFACE_ALIGNMENT)}},

    {"copy_engines", number, {CU(ASYNC_ENGINE_COUNT)}},
    {"concurrent_kernels", flag, {CU(CONCURRENT_KERNELS)}},
    {"kernel_time_limit", flag, {CU(KERNEL_EXEC_TIMEOUT)}},
    {"compute_preemption", flag, {CU(COMPUTE_PREEMPTION_SUPPORTED)}},
    {"cooperative_launch", flag, {CU(COOPERATIVE_LAUNCH)}},
    {"cooperative_multi_device_launch", flag, {CU(COOPERATIVE_MULTI_DEVICE_LAUNCH)}},
    {"sm_groups", unknown, {0}},
    {"cluster_launch", flag, {CU(CLUSTER_LAUNCH)}},
    {"compute_mode", compute_mode, {CU(COMPUTE_MODE)}},

    {"integrated", flag, {CU(INTEGRATED)}},
    {"can_map_host_memory", flag, {CU(CAN_MAP_HOST_MEMORY)}},
    {"unified_addressing", flag, {CU(UNIFIED_ADDRESSING)}},
    {"managed_memory", flag, {CU(MANAGED_MEMORY)}},
    {"memory_pools", flag, {CU(MEMORY_POOLS_SUPPORTED)}},
    {"tcc_driver", flag, {CU(TCC_DRIVER)}},
    {"pci_domain_id", number, {CU(PCI_DOMAIN_ID)}},
    {"pci_bus_id", number, {CU(PCI_BUS_ID)}},
    {"pci_device_id", number, {CU(PCI_DEVICE_ID)}},
    {"peer_access", peers, {0}},
};

static json_t *member_read(const struct member *member, const struct driver *driver, int index)
{
    struct source source = {.driver = driver, .index = index};

    for (int i = 0; i < MAX_ATTRIBUTES_PER_MEMBER && member->attributes[i]; i++, source.count++)
        if (driver->get_attribute(&source.values[i], member->attributes[i], index) != CUDA_SUCCESS)
            return NULL;
    return member->read(&source);
}

json_t *device_attributes(const struct driver *driver, int index)
{
    json_t *device = json_object();

    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json_t *value = member_read(&members[i], driver, index);

        json_object_set_new(device, members[i].name, value ? value : json_null());
    }
    return device;
}
