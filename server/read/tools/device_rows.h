/* The lines of deviceQuery's report, as every CUDA release spells them. */
#pragma once

#include <jansson.h>

#define DEVICE_ROW_MAX_CELLS 3

/* One value on a line. Members are named as in /devices, but for "major" and "minor". */
struct device_cell {
    const char *member; /* NULL ends the list */
    /* A new value; JSON null if this line does not give it; NULL if it cannot be read. */
    json_t *(*read)(const char **at);
};

struct device_row {
    const char *label;
    struct device_cell cells[DEVICE_ROW_MAX_CELLS];
};

/* The row that a line starts with, or NULL. Moves the cursor to where its first cell is read. */
const struct device_row *device_row_find(const char **at);
