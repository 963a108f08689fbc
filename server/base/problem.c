#include "base/problem.h"

#include "base/nearest.h"
#include "base/phrasebook.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    int status;
    const char *title;
} titles[] = {
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {409, "Conflict"},
    {410, "Gone"},
    {413, "Content Too Large"},
    {421, "Misdirected Request"},
    {422, "Unprocessable Content"},
    {429, "Too Many Requests"},
    {503, "Service Unavailable"},
};

bool problem_set(struct problem *problem, int status, const char *code,
                 const struct sentence *detail)
{
    struct text text = {0};

    language_say(problem->language, detail, &text);
    utf8_clip(problem->detail, sizeof problem->detail, text_string(&text));
    text_free(&text);
    if (problem->record)
        json_object_update_new(problem->record,
                               json_pack("{s:s, s:o}", "key", detail->key, "values",
                                         phrasebook_values_to_json(detail)));
    problem->status = status;
    problem->code = code;
    problem->field[0] = '\0';
    problem->line = problem->column = 0;
    return false;
}

bool problem_in_field(struct problem *problem, const char *field, const char *code,
                      const struct sentence *detail)
{
    problem_set(problem, 400, code, detail);
    utf8_clip(problem->field, sizeof problem->field, field);
    return false;
}

static bool blame(struct problem *problem, const char *field, const char *code, const char *key,
                  const char *value, const struct sentence *expected)
{
    struct text remedy = {0};

    language_say(problem->language, expected, &remedy);
    problem_in_field(problem, field, code,
                     SENTENCE(key, TEXT("field", field), TEXT("value", EXCERPT(value)),
                              TEXT("expected", text_string(&remedy))));
    text_free(&remedy);
    return false;
}

bool problem_invalid(struct problem *problem, const char *field, const json_t *value,
                     const struct sentence *expected)
{
    char *quoted = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));

    blame(problem, field, "invalid_field", "problem.invalid_field", quoted ? quoted : "", expected);
    free(quoted);
    return false;
}

bool problem_missing(struct problem *problem, const char *field, const struct sentence *expected)
{
    return blame(problem, field, "missing_field", "problem.missing_field", "", expected);
}

/* What CUDA's tools call our fields. No spelling would lead from one to the other. */
static const char *suggest(const char *field, const char *const *names, size_t count)
{
    static const char *const synonyms[][2] = {
        {"smem", "static_shared"},
        {"shared", "static_shared"},
        {"shared_memory", "static_shared"},
        {"arch", "gpu"},
        {"cc", "gpu"},
        {"device", "gpu"},
        {"block_size", "threads"},
        {"blocks", "grid"},
    };

    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        for (size_t j = 0; j < count && strcmp(field, synonyms[i][0]) == 0; j++)
            if (strcmp(names[j], synonyms[i][1]) == 0)
                return names[j];
    return count ? nearest_name(field, names, count) : "";
}

bool problem_unknown_field(struct problem *problem, const char *field, const char *const *names,
                           size_t count)
{
    struct text list = {0};

    for (size_t i = 0; i < count; i++)
        language_add_item(problem->language, names[i], i, count, &list);
    problem_in_field(problem, field, "unknown_field",
                     SENTENCE(count ? "problem.unknown_field" : "problem.no_fields",
                              TEXT("field", EXCERPT(field)), TEXT("names", text_string(&list)),
                              TEXT("nearest", suggest(field, names, count))));
    text_free(&list);
    return false;
}

bool problem_invalid_json(struct problem *problem, const json_error_t *error)
{
    return problem_set(problem, 400, "invalid_json",
                       SENTENCE("problem.invalid_json", NUMBER("line", error->line),
                                NUMBER("column", error->column), TEXT("reason", error->text)));
}

void problem_add_unknown(struct problem *problem, const char *name, int size)
{
    char *at = problem->unknown;

    for (; *at; at += strcspn(at, "\n") + 1)
        if (strncmp(at, name, size) == 0 && at[size] == '\n')
            return;
    if (size + 2 <= problem->unknown + sizeof problem->unknown - at)
        snprintf(at, size + 2, "%.*s\n", size, name);
}

static json_t *unknown_to_json(const char *at)
{
    json_t *names = *at ? json_array() : NULL;

    for (; *at; at += strcspn(at, "\n") + 1)
        json_array_append_new(names, json_stringn(at, strcspn(at, "\n")));
    return names;
}

json_t *problem_to_json(const struct problem *problem)
{
    const char *title = "Internal Server Error";

    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == problem->status)
            title = titles[i].title;
    return json_pack("{s:s, s:s, s:i, s:s, s:s, s:s*, s:o*, s:o*, s:o*}", "type", "about:blank",
                     "title", title, "status", problem->status, "code", problem->code, "detail",
                     problem->detail, "field", problem->field[0] ? problem->field : NULL, "line",
                     problem->line ? json_integer(problem->line) : NULL, "column",
                     problem->line ? json_integer(problem->column) : NULL, "unknown",
                     unknown_to_json(problem->unknown));
}
