#include "report/card.h"

#include "report/chart.h"
#include "report/document.h"
#include "report/members.h"

#include <math.h>

#define MARGIN 56.0
#define INNER_WIDTH (CARD_WIDTH - 2 * MARGIN)
#define BODY_BOTTOM 552.0
#define PANEL_WIDTH 568.0
#define PANEL_PADDING 24.0
#define GUTTER 36.0
#define FONTS                                                                                      \
    "Inter, 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', 'WenQuanYi Micro Hei', Arial, "  \
    "sans-serif"

static void take_top(struct box *box, double height)
{
    box->y += height;
    box->height -= height;
}

static enum paint paint_of(const json_t *report)
{
    return json_is_true(json_object_get(report, "is_bad")) ? PAINT_BAD : PAINT_ACCENT;
}

/* A long title is set smaller, on up to two lines. */
static void add_head(struct text *out, const json_t *report, struct box *rest)
{
    struct lettering title = {44, PAINT_INK, true};
    const char *text = text_at(report, "title");
    struct box box = {rest->x, rest->y, rest->width, 90};

    if (svg_text_width(&title, text) > rest->width)
        title.size = 32;
    take_top(rest, svg_add_paragraph(out, &title, box, text));
    svg_add_line(out, &(struct lettering){23, PAINT_MUTED}, rest->x, rest->y + 26, rest->width,
                 text_at(report, "subject"));
    take_top(rest, 56);
}

static void add_figure(struct text *out, const json_t *report, struct box *rest)
{
    struct lettering lettering = {104, paint_of(report), true};
    const char *figure = text_at(report, "figure");

    if (!*figure)
        return;
    lettering.size *= fmin(1, rest->width / svg_text_width(&lettering, figure));
    lettering.size = fmax(floor(lettering.size), 40);
    svg_add_line(out, &lettering, rest->x, rest->y + lettering.size * 0.9, rest->width, figure);
    take_top(rest, lettering.size * 1.08 + 8);
}

static double height_of(const struct lettering *lettering, double width, const char *text)
{
    struct text trial = {0};
    double height =
        svg_add_paragraph(&trial, lettering, (struct box){0, 0, width, CARD_HEIGHT}, text);

    text_free(&trial);
    return height;
}

/* A later fact is left out rather than cut short. */
static void add_facts(struct text *out, const struct language *language, const json_t *facts,
                      struct box rest)
{
    static const struct lettering lettering = {20, PAINT_MUTED};
    bool is_full = false;

    for (size_t i = 0; i < json_array_size(facts) && !is_full; i++) {
        struct text fact = {0};

        document_say_fact(language, json_array_get(facts, i), &fact);
        is_full = i > 0 && height_of(&lettering, rest.width, text_string(&fact)) > rest.height;
        if (!is_full)
            take_top(&rest, svg_add_paragraph(out, &lettering, rest, text_string(&fact)) + 8);
        text_free(&fact);
    }
}

/* The inputs take the place of reasons where there are none. */
static void add_answer(struct text *out, const struct language *language, const json_t *report,
                       struct box rest)
{
    struct lettering lettering = {27, PAINT_INK};
    const char *answer = text_at(report, "answer");
    const json_t *reasons = json_object_get(report, "reasons");

    add_figure(out, report, &rest);
    if (svg_text_width(&lettering, answer) > 4 * rest.width)
        lettering.size = 22;
    take_top(&rest, svg_add_paragraph(out, &lettering, rest, answer) + 14);
    add_facts(out, language,
              json_array_size(reasons) > 0 ? reasons : json_object_get(report, "inputs"), rest);
}

static void add_panel(struct text *out, const struct language *language, const json_t *chart,
                      struct box panel)
{
    struct box rest = {panel.x + PANEL_PADDING, panel.y + 18, panel.width - 2 * PANEL_PADDING,
                       panel.height - 32};

    svg_add_box(out, panel, 16, PAINT_PAGE);
    svg_add_line(out, &(struct lettering){19, PAINT_MUTED, true}, rest.x, rest.y + 19, rest.width,
                 text_at(chart, "title"));
    take_top(&rest, 38);
    chart_add(out, language, chart, rest);
}

static void add_foot(struct text *out, const char *url)
{
    svg_add_line(out, &(struct lettering){26, PAINT_INK, true}, MARGIN, 599, 160, "warpfit");
    svg_add_line(out, &(struct lettering){20, PAINT_MUTED, false, "end"}, CARD_WIDTH - MARGIN, 598,
                 INNER_WIDTH - 160, url);
}

void card_add(struct text *out, const struct language *language, const json_t *report)
{
    const json_t *chart = json_object_get(report, "chart");
    struct box rest = {MARGIN, 40, INNER_WIDTH, BODY_BOTTOM - 40};

    text_add_format(out,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\""
                    " viewBox=\"0 0 %d %d\" xml:lang=\"%s\" font-family=\"" FONTS "\">\n<title>",
                    CARD_WIDTH, CARD_HEIGHT, CARD_WIDTH, CARD_HEIGHT, language_tag(language));
    escape_xml(out, text_at(report, "title"));
    text_add(out, "</title>\n<desc>");
    escape_xml(out, text_at(report, "answer"));
    text_add(out, "</desc>\n");
    svg_add_box(out, (struct box){0, 0, CARD_WIDTH, CARD_HEIGHT}, 0, PAINT_CARD);
    svg_add_box(out, (struct box){0, 0, CARD_WIDTH, 10}, 0, paint_of(report));
    add_head(out, report, &rest);
    if (json_is_object(chart)) {
        rest.width -= PANEL_WIDTH + GUTTER;
        add_panel(out, language, chart,
                  (struct box){rest.x + rest.width + GUTTER, rest.y, PANEL_WIDTH, rest.height});
    }
    add_answer(out, language, report, rest);
    add_foot(out, text_at(report, "url"));
    text_add(out, "</svg>\n");
}
