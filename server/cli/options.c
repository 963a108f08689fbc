#include "cli/options.h"

const struct option_row option_rows[OPTION_COUNT] = {
    [OPTION_LISTEN] = {"listen", "HOST:PORT"},
    [OPTION_DB] = {"db", "FILE"},
    [OPTION_PUBLIC_URL] = {"public-url", "URL"},
    [OPTION_TOKEN_FILE] = {"token-file", "FILE"},
    [OPTION_READ_ONLY] = {"read-only"},
    [OPTION_BASELINE] = {"baseline", "PATH"},
    [OPTION_NO_SPILLS] = {"no-spills"},
    [OPTION_MAX_REGISTERS] = {"max-registers", "N"},
    [OPTION_MIN_OCCUPANCY] = {"min-occupancy", "PERCENT"},
    [OPTION_RULES] = {"rules", "FILE"},
    [OPTION_OUTPUT] = {"output", "FILE", 'o'},
    [OPTION_DEFINE] = {"define", "NAME=A,B", 'D'},
    [OPTION_MAX_COMBINATIONS] = {"max-combinations", "N"},
    [OPTION_TIME] = {"time"},
    [OPTION_BUILD] = {"build", "COMMAND"},
    [OPTION_GPU] = {"gpu", "GPU"},
    [OPTION_KERNEL] = {"kernel", "GLOB"},
    [OPTION_THREADS] = {"threads", "N"},
    [OPTION_DYNAMIC_SHARED] = {"dynamic-shared", "BYTES"},
    [OPTION_ALL] = {"all"},
    [OPTION_FORMAT] = {"format", "FORMAT"},
    [OPTION_SERVE] = {"serve"},
    [OPTION_LANG] = {"lang", "LANGUAGE"},
    [OPTION_HELP] = {"help", .letter = 'h'},
    [OPTION_VERSION] = {"version"},
};

const char *const format_names[FORMAT_CSV + 1] = {"text", "json", "md", "csv"};
