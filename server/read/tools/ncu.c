#include "read/readers.h"
#include "read/tools/ncu_csv.h"
#include "read/tools/ncu_text.h"

void ncu_read(struct paste *paste)
{
    struct ncu_text text = {0};
    struct ncu_csv csv = {0};
    int last = 0;

    for (struct line line = {0}; lines_next(&paste->lines, &line); last = line.number) {
        if (!ncu_csv_read(paste, &csv, &line))
            ncu_text_read(paste, &text, &line);
        /* Where one form follows the other, the launches stay in their order. */
        if (text.record.line && csv.record.line)
            ncu_record_finish(paste,
                              text.record.line < csv.record.line ? &text.record : &csv.record);
    }
    ncu_record_finish(paste, &text.record);
    ncu_record_finish(paste, &csv.record);
    if (text.has_rules && text.last_row == last)
        paste_warn_at(paste, "profile_cut_off", "paste.profile_cut_off", last);
}

const char *ncu_scan_line(const char *line)
{
    const char *end = ncu_csv_scan_line(line);

    return end ? end : ncu_text_scan_line(line);
}
