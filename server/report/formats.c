#include "report/formats.h"

#include "base/json_text.h"
#include "report/card.h"
#include "report/document.h"
#include "report/report.h"

struct export_job {
    const struct format *format;
    const struct language *language;
    const json_t *share, *report;
    struct text *out;
    struct problem *problem;
};

static bool write_document(const struct export_job *job)
{
    document_add(job->out, job->format->markup, job->language, job->report);
    return true;
}

static bool write_json(const struct export_job *job)
{
    json_text_add(job->out, job->share);
    text_add(job->out, "\n");
    return true;
}

static bool write_svg(const struct export_job *job)
{
    card_add(job->out, job->language, job->report);
    return true;
}

const struct format formats[] = {
    {".md", "Markdown", "text/markdown; charset=utf-8", write_document, &markup_markdown},
    {".bbcode", "BBCode", "text/plain; charset=utf-8", write_document, &markup_bbcode},
    {".txt", "TXT", "text/plain; charset=utf-8", write_document, &markup_text},
    {".json", "JSON", "application/json", write_json},
    {".svg", "SVG", "image/svg+xml", write_svg},
    {".png", "PNG", "image/png", write_svg, .is_rasterised = true},
    {0},
};

const struct format *format_find(const char *ending)
{
    for (const struct format *format = formats; format->ending; format++)
        if (strcmp(format->ending, ending) == 0)
            return format;
    return NULL;
}

bool format_write(const struct format *format, const json_t *share, struct text *out,
                  struct problem *problem)
{
    const struct language *language = problem->language;
    json_t *report = report_of(language, share);
    bool is_written =
        format->write(&(struct export_job){format, language, share, report, out, problem});

    json_decref(report);
    return is_written &&
           (!out->failed || problem_set(problem, 500, "internal", PHRASE("problem.internal")));
}
