/* The messages of ptxas and nvlink, one at a time. A line holds several where its ends were lost.
 */
#pragma once

#include "read/tools/build_record.h"

enum message_kind {
    MESSAGE_ENTRY,      /* opens a kernel: "Compiling entry function", or nvlink's properties */
    MESSAGE_PROPERTIES, /* ptxas's, of a kernel or a device function */
    MESSAGE_FRAME,      /* "0 bytes stack frame, ..." */
    MESSAGE_USED,       /* closes a kernel; its registers are unknown if it is cut that short */
    MESSAGE_TIME        /* "Compile time =" */
};

struct ptxas_message {
    enum message_kind kind;
    struct build_record record;
    bool is_cut;
    bool is_past_shared; /* it reaches the place where any shared memory is stated */
};

/* Start from {.lines = ...}. */
struct ptxas_messages {
    const struct lines *lines;
    struct line line;
    const char *at;
};

bool ptxas_message_next(struct ptxas_messages *messages, struct ptxas_message *message);
