#include "cli/report.h"

#include "answer/findings.h"
#include "answer/kernels.h"
#include "cli/commands.h"
#include "cli/daemon.h"
#include "cli/load.h"
#include "cli/output.h"
#include "read/demangle.h"
#include "report/csv.h"
#include "report/kernel_report.h"
#include "report/kernel_table.h"
#include "report/members.h"
#include "report/timed_report.h"

#include <stdlib.h>

static void add_csv(const struct paste *paste, struct text *out)
{
    size_t timed;
    struct kernel **kernels = kernels_by_time(paste, &timed);
    const double total_ns = findings_total_time_ns(paste);

    out->failed |= !kernels;
    kernel_csv_add_head("", out);
    text_add(out, CSV_LINE_END);
    for (size_t i = 0; kernels && i < paste->kernel_count && output_drain(out); i++) {
        kernel_csv_add_cells(paste->language, kernels[i], total_ns, out);
        text_add(out, CSV_LINE_END);
    }
    free((void *)kernels);
}

/* For one that the report has said itself. */
static void drop_warning(struct paste *paste, const char *code)
{
    for (size_t i = json_array_size(paste->warnings); i-- > 0;)
        if (strcmp(text_at(json_array_get(paste->warnings, i), "code"), code) == 0)
            json_array_remove(paste->warnings, i);
}

static void print(const struct invocation *call, struct paste *paste, struct text *out)
{
    if (call->format == FORMAT_JSON) {
        demangle_kernels(paste);
        paste_stream_json(paste, output_drain, out);
        text_add(out, "\n");
    } else if (call->format == FORMAT_CSV) {
        demangle_kernels(paste);
        add_csv(paste, out);
    } else {
        const struct sheet sheet = output_sheet(call, out);

        kernel_report_add(&sheet, paste, call->options[OPTION_ALL] != NULL);
        drop_warning(paste, "trace_assumed");
    }
    output_write(out);
    output_warnings(call->language, paste->warnings);
    if (call->format == FORMAT_CSV)
        output_warnings(call->language, paste->diagnoses);
}

int report_paste(const struct invocation *call, struct paste *paste)
{
    struct text out = {0};
    int status = EXIT_FINE;

    if (call->options[OPTION_SERVE]) {
        demangle_kernels(paste);
        paste_add_json(paste, &out);
        output_warnings(call->language, paste->warnings);
        status = daemon_show(&out);
    } else {
        print(call, paste, &out);
    }
    text_free(&out);
    return status;
}

int command_report(const struct invocation *call)
{
    struct paste paste;
    int status = load_paths(call, call->operands, call->operand_count, &paste)
                     ? report_paste(call, &paste)
                     : EXIT_BAD_INPUT;

    paste_free(&paste);
    return status;
}
