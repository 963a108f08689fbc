#include "report/report.h"

json_t *report_of(const struct language *language, const json_t *share, const char *title_key,
                  describe_function *describe)
{
    const struct describer d = {language,
                                json_pack("{s:s, s:s, s:[], s:[], s:[], s:[]}", "note",
                                          text_at(share, "note"), "url", text_at(share, "url"),
                                          "reasons", "cautions", "working", "inputs")};

    describe_set(&d, "title", describe_phrase(&d, title_key));
    describe(&d, value_at(share, text_at(share, "kind")), value_at(share, "result"));
    if (*text_at(share, "title"))
        describe_set(&d, "title", json_incref(value_at(share, "title")));
    if (!value_at(d.report, "chart.plot") && json_array_size(value_at(d.report, "chart.bars")) == 0)
        describe_set(&d, "chart", json_null());
    return d.report;
}
