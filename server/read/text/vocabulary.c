#include "read/text/vocabulary.h"

#include "read/text/shape.h"
#include "read/tools/device_rows.h"

#include <ctype.h>
#include <string.h>

#define MAX_WORD 32

static const char *const records[] = {"ptxas",
                                      "nvlink",
                                      "nvcc ",
                                      "info~:",
                                      "# bytes stack frame",
                                      "Fatbin ",
                                      "arch = ",
                                      "code version",
                                      "Resource usage",
                                      "Common:",
                                      "Function @:",
                                      "Function _",
                                      "REG:",
                                      "==PROF==",
                                      "==WARNING==",
                                      "==ERROR==",
                                      "\"ID\",",
                                      "[#] ",
                                      "Section:",
                                      "Device #:",
                                      "Result = ",
                                      "Detected # ",
                                      "cudaGetDeviceCount",
                                      "Peer access from",
                                      "-> ",

                                      "RuntimeError",
                                      "Traceback",
                                      "triton.",
                                      "torch.",
                                      "OutOfResources:",
                                      "@ : error",
                                      "@ : fatal",
                                      "@(#): ",
                                      "@:#:",
                                      "@:(.",
                                      "LINK :",
                                      "/usr/bin/ld",
                                      "collect2:",
                                      "make:",
                                      "At line:",
                                      "+ CategoryInfo",
                                      "+ FullyQualified",
                                      NULL};

/* Beside those that the reader of deviceQuery knows. */
static const char *const rows[] = {"Block Size",
                                   "Grid Size",
                                   "Block Limit",
                                   "Registers Per",
                                   "Static Shared",
                                   "Dynamic Shared",
                                   "Driver Shared",
                                   "Shared Memory Conf",
                                   "Theoretical ",
                                   "Achieved ",
                                   "Metric Name",
                                   "Waves Per",
                                   "Alignment requirement",
                                   "Total ",
                                   "Maximum ",
                                   NULL};

static const char *const tails[] = {"bytes",
                                    "# bytes",
                                    "#+# bytes",
                                    "registers",
                                    "# registers",
                                    "barriers",
                                    "# barriers",
                                    "used # ",
                                    "smem",
                                    "cmem[",
                                    "[#],",
                                    "lmem",
                                    "gmem",
                                    "stack frame",
                                    "stack size",
                                    "# stack,",
                                    "frame,",
                                    "cumulative stack",
                                    "spill stores",
                                    "spill loads",
                                    "stores,",
                                    "for '",
                                    "'sm_",
                                    "'_Z",
                                    "(target:",
                                    "sm_@)",
                                    "STACK:",
                                    "SHARED:",
                                    "LOCAL:",
                                    "CONSTANT[",
                                    "TEXTURE:",
                                    "SURFACE:",
                                    "SAMPLER:",
                                    "Context #,",
                                    "Stream #",
                                    "Device #, CC",
                                    "CC #.#",
                                    "Hardware limit:",
                                    "Required: #",
                                    "#, CC #",
                                    "(Cores)",
                                    "# (Cores)",
                                    "= # (Cores)",
                                    "#, Device #",
                                    "uses too much",
                                    "too much shared",
                                    "much shared data",
                                    "shared data (",
                                    "data (0x",
                                    "(0x",
                                    "shared memory, Req",
                                    "memory, Req",
                                    "(multiple host",
                                    NULL};

static const char *const stops[] = {
    ", Context",           ", Stream",         ", Device",       ", CC",         "(Cores/MP) =",
    "bytes spill",         "cumulative stack", "properties for", "too many",     "many resources",
    "resources requested", "requested for",    "A single",       "single input", "input file is"};

static const char words[] =
    " a achieved active alignment amount and arch architecture at available average barriers block"
    " blocks bus byte bytes cache capability capable cc clock cluster cmem code compile compiling"
    " compute concurrent configuration const constant context copy cores cuda cudafree"
    " cudagetdevicecount cudalaunchkernel cudamalloc cudamemcpy cudaregisterfatbinary"
    " cudaregisterfunction cudart cumulative data default device dimension driver dynamic entry"
    " error external fatal file for frame function gbyte geforce ghz global gmem gpu grid hardware"
    " host info input insufficient invocations is kbyte kernel launch layers limit link lmem loads"
    " local major many max maximum mbyte mbytes mem memory metric mhz minimum minor much"
    " multiprocessor multiprocessors name number nvidia nvlink occupancy of out outputfile per"
    " phase pitch properties ptxas rate reference register registers requested required resource"
    " resources returned revision runtime sampler section shared simultaneously single size sm smem"
    " specified spill stack static statistics stores stream surface symbol target texture"
    " theoretical thread threads time to too total undefined unit unresolved used uses value"
    " version void warp warps waves when width with ";

bool vocabulary_opens_record(const char *text)
{
    return shape_match_any(text, records);
}

bool vocabulary_opens_row(const char *text)
{
    return shape_match_any(text, rows) ||
           (!islower((unsigned char)*text) && device_row_find(&text));
}

bool vocabulary_continues(const char *text)
{
    return shape_match_any(text, tails);
}

bool vocabulary_awaits(const char *start, const char *end)
{
    while (end > start && end[-1] == ' ')
        end--;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        size_t size = strlen(stops[i]);

        if (size <= (size_t)(end - start) && memcmp(end - size, stops[i], size) == 0)
            return true;
    }
    return false;
}

bool vocabulary_has(const char *start, size_t start_size, const char *rest, size_t rest_size)
{
    char word[MAX_WORD + 3] = " ";
    size_t size = start_size + rest_size;

    if (size == 0 || size > MAX_WORD)
        return false;
    for (size_t i = 0; i < size; i++)
        word[i + 1] = (char)tolower(i < start_size ? start[i] : rest[i - start_size]);
    word[size + 1] = ' ';
    return strstr(words, word);
}
