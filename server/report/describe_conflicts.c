/* A kernel's accesses to shared memory, and their fixes. */
#include "report/inputs.h"

#include <math.h>

void describe_conflicts(const struct describer *d, const json_t *content, const json_t *result)
{
    static const char *const columns[] = {"report.index", "report.element", "report.passes", NULL};
    json_t *accesses = value_at(result, "accesses"), *access;
    double ways = 0, passes = 1;
    bool is_known = json_array_size(accesses) > 0;
    size_t i;

    json_array_foreach (accesses, i, access) {
        ways = fmax(ways, number_at(access, "ways"));
        passes = fmax(passes, number_at(access, "passes"));
        is_known = is_known && json_is_integer(value_at(access, "ways"));
    }
    describe_table(d, columns, json_array_size(accesses));
    describe_chart(d, "report.passes");
    json_array_foreach (accesses, i, access) {
        const json_t *own = value_at(access, "passes");

        describe_row(d, json_pack("[s, s, o]", text_at(access, "at"), text_at(access, "as"),
                                  describe_value(d, own, NULL)));
        describe_bar(d, json_string(text_at(access, "at")), json_number_value(own) / passes,
                     describe_value(d, own, NULL), number_at(access, "ways") > 1);
        if (!json_is_integer(own))
            describe_reason(d, text_at(access, "message"));
    }
    describe_set(d, "subject",
                 json_array_size(accesses) ? json_string(text_at(json_array_get(accesses, 0), "at"))
                                           : describe_phrase(d, "report.title.pattern"));
    describe_set(d, "figure",
                 is_known || ways > 1
                     ? describe_say(d, SENTENCE("report.ways", NUMBER("ways", ways)))
                     : describe_value(d, json_null(), NULL));
    describe_set(d, "answer", json_string(text_at(result, "message")));
    describe_set(d, "is_bad", json_boolean(ways > 1));
    describe_set(d, "code", json_string(text_at(content, "source")));
    describe_reasons(d, value_at(result, "fixes"));
    inputs_add_members(d, content,
                       (const char *[]){"source", "accesses", "values", "kernel", NULL});
}
