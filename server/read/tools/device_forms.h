/* The lines in which tools other than deviceQuery name a GPU, or say something about it. */
#pragma once

#include "base/common.h"

/* What one line says. Text is empty, and a number -1, where it says nothing. */
struct mention {
    char name[128];
    char slice[32]; /* the MIG profile of a slice of the GPU that was named before */
    int64_t index, major, minor, sm_count, memory_bytes, pci_bus_id;
};

/* Reads the next mention of a line, from `at` on. Returns where it ends, or NULL if there is none.
 */
const char *device_form_read(const char *line, const char *at, struct mention *mention);

/* The same for a row of nvidia-smi --query-gpu, with its columns in any order. */
bool device_form_read_row(const char *line, bool is_capability_expected, struct mention *mention);
