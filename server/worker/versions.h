/* Versions of CUDA and compute capabilities, numbered as CUDA does: 1000 * major + 10 * minor. */
#pragma once

#define VERSION_BYTES 16

int version_of(int major, int minor);

/* The runtime that is linked into this worker. */
int version_of_runtime(void);

/* A runtime works under any driver of its own major version or a later one. */
int version_of_oldest_driver(void);

/* The lowest compute capability that this worker holds code for. */
int version_of_oldest_gpu(void);

/* Writes and returns a text such as "13.0". */
const char *version_text(int version, char text[VERSION_BYTES]);
