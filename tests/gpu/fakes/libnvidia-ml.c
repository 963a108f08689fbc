/* An old NVML with two cards, in the opposite order to the fake driver's, that cannot read power.
 * FAKE_NVML_BROKEN makes it fail to start. FAKE_NVML_PROCESS_MIB is the size of the one process
 * that it lists, or "unknown". With FAKE_NVML_DRIVER, a version, it lists three processes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUCCESS = 0,
    NOT_SUPPORTED = 3,
    DRIVER_NOT_LOADED = 9,
};

struct card {
    const char *uuid;
    unsigned load;
};

static const struct card cards[] = {
    {"GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1", 75},
    {"GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0", 0},
};

int nvmlInit_v2(void)
{
    return getenv("FAKE_NVML_BROKEN") ? DRIVER_NOT_LOADED : SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = sizeof cards / sizeof *cards;
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const struct card **card)
{
    *card = &cards[index];
    return SUCCESS;
}

int nvmlDeviceGetUUID(const struct card *card, char *text, unsigned size)
{
    return snprintf(text, size, "%s", card->uuid) > 0 ? SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetMemoryInfo(const struct card *card, unsigned long long total_free_used[3])
{
    (void)card;
    total_free_used[0] = 12ULL << 30;
    total_free_used[1] = 7ULL << 30;
    total_free_used[2] = 5ULL << 30;
    return SUCCESS;
}

int nvmlDeviceGetUtilizationRates(const struct card *card, unsigned gpu_memory[2])
{
    gpu_memory[0] = card->load;
    gpu_memory[1] = card->load / 3;
    return SUCCESS;
}

int nvmlDeviceGetClockInfo(const struct card *card, int clock, unsigned *mhz)
{
    (void)card;
    *mhz = clock == 1 ? 745 : 3004;
    return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, const struct card **card)
{
    *card = &cards[strcmp(uuid, cards[0].uuid) != 0];
    return SUCCESS;
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    const char *version = getenv("FAKE_NVML_DRIVER");

    return version && snprintf(text, size, "%s", version) > 0 ? SUCCESS : NOT_SUPPORTED;
}

/* Two processes from `pid` on. Process N holds N MiB, but the size of process 2 is unknown. */
static int list_two(unsigned long long pid, unsigned *count, unsigned long long *record)
{
    const char *version = getenv("FAKE_NVML_DRIVER");

    if (!version)
        return NOT_SUPPORTED;
    for (*count = 0; *count < 2; ++*count, pid++) {
        record[0] = pid;
        record[1] = pid == 2 ? ~0ULL : pid << 20;
        record += strcmp(version, "535.54.03") == 0 ? 4 : 3;
    }
    return SUCCESS;
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(const struct card *card, unsigned *count,
                                             unsigned long long *records)
{
    (void)card;
    return list_two(2, count, records);
}

int nvmlSystemGetProcessName(unsigned pid, char *text, unsigned size)
{
    return pid == 1 && snprintf(text, size, "train\xff") > 0 ? SUCCESS : NOT_SUPPORTED;
}

/* A record has 32 bytes, as in drivers 535.43 to 535.86. */
int nvmlDeviceGetComputeRunningProcesses_v3(const struct card *card, unsigned *count,
                                            unsigned long long record[4])
{
    const char *mib = getenv("FAKE_NVML_PROCESS_MIB");

    (void)card;
    if (!mib)
        return list_two(1, count, record);
    *count = 1;
    memset(record, 0xff, 4 * sizeof *record);
    if (strcmp(mib, "unknown") != 0)
        record[1] = strtoull(mib, NULL, 10) << 20;
    return SUCCESS;
}

static int not_supported(void)
{
    return NOT_SUPPORTED;
}

int nvmlDeviceGetPowerUsage(void) __attribute__((alias("not_supported")));
