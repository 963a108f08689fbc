#include "worker/probes/residency_kernel.h"

enum {
    /* The counting code fits in this many registers, and the compiler takes no cap this low. */
    BARE_REGISTERS = 16,
    /* Live values beyond the cap, so that the compiler must use every register it may. */
    SURPLUS_VALUES = 4,
};

static const char HEADER[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry " RESIDENCY_KERNEL_ENTRY "(.param .u64 counters_address,\n"
    "                                   .param .u32 hold_cycles)\n";

static const char PROLOGUE[] = "{\n"
                               ".reg .pred p, first;\n"
                               ".reg .u32 a, b, thread, hold;\n"
                               ".reg .u64 counters, slot, block;\n"
                               "ld.param.u64 counters, [counters_address];\n"
                               "cvta.to.global.u64 counters, counters;\n"
                               "ld.param.u32 hold, [hold_cycles];\n"
                               "setp.ne.u32 p, hold, 0;\n"
                               "@p bra COUNT;\n";

/* The first thread raises its SM's counter, stays a while, lowers it and marks the block finished.
 * The other warps wait for that mark, so that they hold their registers and slots for as long as
 * the block is counted, even in a kernel with no barrier. No block waits for another. */
static void write_counting(struct text *ptx)
{
    text_add_format(
        ptx,
        "COUNT:\n"
        "mov.u32 thread, %%tid.z;\n"
        "mov.u32 a, %%ntid.y; mov.u32 b, %%tid.y; mad.lo.u32 thread, thread, a, b;\n"
        "mov.u32 a, %%ntid.x; mov.u32 b, %%tid.x; mad.lo.u32 thread, thread, a, b;\n"
        "mov.u32 a, %%ctaid.x; mad.wide.u32 block, a, %zu, counters; add.u64 block, block, %zu;\n"
        "setp.ge.u32 p, thread, WARP_SZ; @p bra WAIT;\n"
        "setp.eq.u32 first, thread, 0;\n"
        "mov.u32 a, %%smid; and.b32 a, a, %d; mad.wide.u32 slot, a, 4, counters;\n"
        "@first st.global.u32 [block+%zu], a;\n"
        "mov.u32 a, %%globaltimer_lo; @first st.global.u32 [block+%zu], a;\n"
        "@first atom.global.add.u32 a, [slot], 1;\n"
        "add.u32 a, a, 1;\n"
        "@first red.global.max.u32 [slot+%zu], a;\n"
        "mov.u32 b, %%clock;\n"
        "HOLD:\n"
        "mov.u32 a, %%clock; sub.u32 a, a, b; setp.lt.u32 p, a, hold; @p bra HOLD;\n"
        "mov.u32 a, %%globaltimer_lo; @first st.global.u32 [block+%zu], a;\n"
        "mov.u32 a, %%smid; and.b32 a, a, %d; @first st.global.u32 [block+%zu], a;\n"
        "@first atom.global.add.u32 a, [slot], -1;\n"
        "@first st.volatile.global.u32 [block], a;\n"
        "bra LEAVE;\n"
        "WAIT:\n"
        "ld.volatile.global.u32 a, [block]; setp.eq.u32 p, a, 0; @p bra WAIT;\n"
        "LEAVE:\n",
        sizeof(struct residency_block), offsetof(struct residency_counters, blocks),
        RESIDENCY_KERNEL_SM_SLOTS - 1, offsetof(struct residency_block, sm),
        offsetof(struct residency_block, start_ns), offsetof(struct residency_counters, peak),
        offsetof(struct residency_block, end_ns), RESIDENCY_KERNEL_SM_SLOTS - 1,
        offsetof(struct residency_block, last_sm));
}

/* Never runs, but the compiler cannot know that. Volatile accesses keep their order, so all the
 * values are live at once, and the array is not optimised away. */
static void write_ballast(struct text *ptx, int values, int static_shared)
{
    if (static_shared > 0)
        text_add_format(ptx, ".shared .b8 fixed[%d];\nst.volatile.shared.u8 [fixed], hold;\n",
                        static_shared);
    for (int i = 0; i < values; i++)
        text_add_format(ptx, ".reg .u32 v%d; ld.volatile.global.u32 v%d, [counters+%d];\n", i, i,
                        4 * i);
    for (int i = 0; i < values; i++)
        text_add_format(ptx, "st.volatile.global.u32 [counters+%d], v%d;\n", 4 * i, i);
    text_add(ptx, "ret;\n");
}

void residency_kernel_write(const struct launch *launch, struct text *ptx)
{
    int registers = (int)launch->registers;
    int values = registers > BARE_REGISTERS ? registers + SURPLUS_VALUES : 0;

    text_add(ptx, HEADER);
    if (values > 0)
        text_add_format(ptx, ".maxnreg %d\n", registers);
    text_add(ptx, PROLOGUE);
    write_ballast(ptx, values, (int)launch->static_shared);
    write_counting(ptx);
    /* Naming barrier N makes a kernel use N + 1 of them. */
    if (launch->barriers > 0)
        text_add_format(ptx, "barrier.sync %d;\n", (int)launch->barriers - 1);
    text_add(ptx, "ret;\n}\n");
}
