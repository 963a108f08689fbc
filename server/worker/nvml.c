#include "worker/nvml.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "worker/findings/gpu_busy.h"
#include "worker/library.h"

/* NVML's header is not part of every toolkit install, so the few shapes used are declared here,
 * from the NVML API reference. */
enum {
    NVML_SUCCESS = 0,
    NVML_INSUFFICIENT_SIZE = 7,
    NVML_CLOCK_SM = 1,
    NVML_CLOCK_MEMORY = 2,
    NVML_SENSOR_GPU = 0,
    NVML_MEMORY_VERSION_2 = 2 << 24,
    NVML_TEXT_BYTES = 96,
};

#define MAX_PROCESSES 1024
#define MAX_PROCESS_NAME_BYTES 256

struct nvml_card;

struct nvml_memory {
    unsigned long long total, free, used;
};

struct nvml_memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

struct nvml_load {
    unsigned gpu, memory;
};

struct nvml_process {
    unsigned pid;
    unsigned long long used_bytes; /* all bits set where unknown */
    unsigned gpu_instance, compute_instance;
    unsigned long long protected_bytes; /* written only by drivers 535.43 to 535.86 */
};

typedef int nvml_process_list(struct nvml_card *card, unsigned *count, struct nvml_process *list);

static struct nvml {
    int (*init)(void);
    int (*driver_version)(char *text, unsigned size);
    int (*count)(unsigned *count);
    int (*by_index)(unsigned index, struct nvml_card **card);
    int (*by_uuid)(const char *uuid, struct nvml_card **card);
    int (*uuid)(struct nvml_card *card, char *text, unsigned size);
    int (*memory)(struct nvml_card *card, struct nvml_memory *memory);
    int (*memory_v2)(struct nvml_card *card, struct nvml_memory_v2 *memory);
    int (*load)(struct nvml_card *card, struct nvml_load *load);
    int (*clock)(struct nvml_card *card, int clock, unsigned *mhz);
    int (*temperature)(struct nvml_card *card, int sensor, unsigned *celsius);
    int (*power)(struct nvml_card *card, unsigned *milliwatts);
    int (*process_name)(unsigned pid, char *text, unsigned size);
    nvml_process_list *compute_processes, *graphics_processes;
    bool ready;
} nvml;

static const struct symbol symbols[] = {
    {"nvmlInit_v2", offsetof(struct nvml, init), false},
    {"nvmlSystemGetDriverVersion", offsetof(struct nvml, driver_version), false},
    {"nvmlDeviceGetCount_v2", offsetof(struct nvml, count), false},
    {"nvmlDeviceGetHandleByIndex_v2", offsetof(struct nvml, by_index), false},
    {"nvmlDeviceGetHandleByUUID", offsetof(struct nvml, by_uuid), false},
    {"nvmlDeviceGetUUID", offsetof(struct nvml, uuid), false},
    {"nvmlDeviceGetMemoryInfo", offsetof(struct nvml, memory), false},
    {"nvmlDeviceGetMemoryInfo_v2", offsetof(struct nvml, memory_v2), true},
    {"nvmlDeviceGetUtilizationRates", offsetof(struct nvml, load), false},
    {"nvmlDeviceGetClockInfo", offsetof(struct nvml, clock), false},
    {"nvmlDeviceGetTemperature", offsetof(struct nvml, temperature), true},
    {"nvmlDeviceGetPowerUsage", offsetof(struct nvml, power), false},
    {"nvmlDeviceGetComputeRunningProcesses_v3", offsetof(struct nvml, compute_processes), true},
    {"nvmlDeviceGetGraphicsRunningProcesses_v3", offsetof(struct nvml, graphics_processes), true},
    {"nvmlSystemGetProcessName", offsetof(struct nvml, process_name), true},
    {0},
};

static void load_and_init(void)
{
    nvml.ready = library_load("libnvidia-ml.so.1", symbols, &nvml) && nvml.init() == NVML_SUCCESS;
}

static bool ready(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load_and_init);
    return nvml.ready;
}

static void *start(void *unused)
{
    ready();
    return unused;
}

void nvml_start(void)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, start, NULL) == 0)
        pthread_detach(thread);
}

static json_t *integer_if(bool known, unsigned long long value)
{
    return known ? json_integer((json_int_t)value) : json_null();
}

/* Version 2 leaves the driver's own reserve out of `used`, as nvidia-smi does. */
static bool read_memory(struct nvml_card *card, struct nvml_memory *memory)
{
    struct nvml_memory_v2 v2 = {.version = sizeof v2 | NVML_MEMORY_VERSION_2};

    if (!nvml.memory_v2 || nvml.memory_v2(card, &v2) != NVML_SUCCESS)
        return nvml.memory(card, memory) == NVML_SUCCESS;
    *memory = (struct nvml_memory){.total = v2.total, .free = v2.free, .used = v2.used};
    return true;
}

static json_t *clock_mhz(struct nvml_card *card, int clock)
{
    unsigned mhz = 0;
    bool known = card && nvml.clock(card, clock, &mhz) == NVML_SUCCESS;

    return integer_if(known, mhz);
}

static json_t *temperature_celsius(struct nvml_card *card)
{
    unsigned celsius = 0;
    bool known =
        nvml.temperature && nvml.temperature(card, NVML_SENSOR_GPU, &celsius) == NVML_SUCCESS;

    return integer_if(known, celsius);
}

static json_t *power_watts(struct nvml_card *card)
{
    unsigned milliwatts = 0;

    return nvml.power(card, &milliwatts) == NVML_SUCCESS ? json_real(milliwatts / 1e3)
                                                         : json_null();
}

/* The driver decides how far apart the records of a list are; see struct nvml_process. */
static size_t process_record_bytes(void)
{
    char version[NVML_TEXT_BYTES] = "";
    bool is_long = nvml.driver_version(version, sizeof version) == NVML_SUCCESS &&
                   text_starts_with(version, "535.") &&
                   strtol(version + strlen("535."), NULL, 10) <= 86;

    return is_long ? sizeof(struct nvml_process) : offsetof(struct nvml_process, protected_bytes);
}

static json_t *process_to_json(const struct nvml_process *process)
{
    char given[MAX_PROCESS_NAME_BYTES] = "", name[MAX_PROCESS_NAME_BYTES] = "";

    if (nvml.process_name &&
        nvml.process_name(process->pid, given, sizeof given - 1) == NVML_SUCCESS)
        utf8_clip(name, sizeof name, given);
    return json_pack("{sI ss? so}", "pid", (json_int_t)process->pid, "name", *name ? name : NULL,
                     "memory_used_bytes",
                     integer_if(process->used_bytes != ULLONG_MAX, process->used_bytes));
}

static bool has_pid(const json_t *processes, size_t count, unsigned pid)
{
    for (size_t i = 0; i < count; i++)
        if (json_integer_value(json_object_get(json_array_get(processes, i), "pid")) == pid)
            return true;
    return false;
}

/* Leaves out what an earlier list gave: a process that both computes and draws is in two. */
static bool add_processes(nvml_process_list *list, struct nvml_card *card, json_t *processes)
{
    struct nvml_process records[MAX_PROCESSES], process = {0};
    size_t earlier = json_array_size(processes), record_bytes = process_record_bytes();
    unsigned count = MAX_PROCESSES;

    if (!list || list(card, &count, records) != NVML_SUCCESS)
        return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(&process, (char *)records + i * record_bytes, record_bytes);
        if (!has_pid(processes, earlier, process.pid))
            json_array_append_new(processes, process_to_json(&process));
    }
    return true;
}

static json_t *processes_on(struct nvml_card *card)
{
    json_t *processes = json_array();

    if (!add_processes(nvml.compute_processes, card, processes)) {
        json_decref(processes);
        return json_null();
    }
    add_processes(nvml.graphics_processes, card, processes);
    return processes;
}

static json_t *reading(struct nvml_card *card, const char *uuid)
{
    struct nvml_memory memory = {0};
    struct nvml_load load = {0};
    bool has_memory = read_memory(card, &memory);
    bool has_load = nvml.load(card, &load) == NVML_SUCCESS;
    json_t *result = json_pack("{ss}", "uuid", uuid);

    json_object_set_new(result, "memory_used_bytes", integer_if(has_memory, memory.used));
    json_object_set_new(result, "memory_total_bytes", integer_if(has_memory, memory.total));
    json_object_set_new(result, "load_percent", integer_if(has_load, load.gpu));
    json_object_set_new(result, "memory_load_percent", integer_if(has_load, load.memory));
    json_object_set_new(result, "sm_clock_mhz", clock_mhz(card, NVML_CLOCK_SM));
    json_object_set_new(result, "memory_clock_mhz", clock_mhz(card, NVML_CLOCK_MEMORY));
    json_object_set_new(result, "temperature_celsius", temperature_celsius(card));
    json_object_set_new(result, "power_watts", power_watts(card));
    json_object_set_new(result, "processes", processes_on(card));
    return result;
}

json_t *nvml_readings(void)
{
    json_t *readings = json_array();
    unsigned count = 0;

    if (!ready() || nvml.count(&count) != NVML_SUCCESS)
        return readings;
    for (unsigned i = 0; i < count; i++) {
        struct nvml_card *card = NULL;
        char uuid[NVML_TEXT_BYTES] = "";

        if (nvml.by_index(i, &card) == NVML_SUCCESS &&
            nvml.uuid(card, uuid, sizeof uuid) == NVML_SUCCESS)
            json_array_append_new(readings, reading(card, uuid));
    }
    return readings;
}

/* How many processes a list holds, or 0 if it cannot be had. `only` is filled if there is one. */
static unsigned count_processes(nvml_process_list *list, struct nvml_card *card,
                                struct nvml_process *only)
{
    unsigned count = 1;
    int status = list ? list(card, &count, only) : -1;

    return status == NVML_SUCCESS || status == NVML_INSUFFICIENT_SIZE ? count : 0;
}

static json_t *busy(struct nvml_card *card, bool is_integrated)
{
    struct nvml_process own = {0}, drawing = {0};
    struct nvml_memory memory = {0};
    struct gpu_processes users = {
        .compute_processes = count_processes(nvml.compute_processes, card, &own),
        .graphics_processes = count_processes(nvml.graphics_processes, card, &drawing),
    };

    /* WSL2 cannot size a process, and an integrated GPU's memory holds the whole host's data. */
    users.knows_unlisted = own.used_bytes > 0 && own.used_bytes != ULLONG_MAX && !is_integrated &&
                           read_memory(card, &memory);
    if (users.knows_unlisted && memory.used > own.used_bytes)
        users.unlisted_bytes = memory.used - own.used_bytes;

    enum gpu_busy state = gpu_busy_from(&users);

    return state == GPU_BUSY_UNKNOWN ? json_null() : json_boolean(state == GPU_BUSY_YES);
}

json_t *nvml_conditions(const char *uuid, bool is_integrated)
{
    struct nvml_card *card = NULL;
    char version[NVML_TEXT_BYTES] = "";
    bool has_version = ready() && nvml.driver_version(version, sizeof version) == NVML_SUCCESS;

    if (!ready() || !uuid || nvml.by_uuid(uuid, &card) != NVML_SUCCESS)
        card = NULL;
    return json_pack("{ss? so so so}", "driver_version", has_version ? version : NULL,
                     "sm_clock_mhz", clock_mhz(card, NVML_CLOCK_SM), "memory_clock_mhz",
                     clock_mhz(card, NVML_CLOCK_MEMORY), "busy",
                     card ? busy(card, is_integrated) : json_null());
}
