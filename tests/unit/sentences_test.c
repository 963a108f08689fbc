/* tests/api/sentence-format.test.js holds the page's formatter to the same cases. */
#include "base/phrasebook.h"
#include "support/unit.h"

/* A key that the catalogue lacks is its own template. */
TEST(sentences_are_formatted_as_the_shared_cases_say)
{
    json_t *fixture = json_load_file("tests/fixtures/sentences.json", 0, NULL);
    const json_t *cases = json_object_get(fixture, "cases");

    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *row = json_array_get(cases, i);
        struct sentence sentence =
            phrasebook_sentence(json_string_value(json_array_get(row, 0)), json_array_get(row, 1));
        json_t *text = language_say_json(language_english(), &sentence);

        assert_string_equal(json_string_value(text), json_string_value(json_array_get(row, 2)));
        json_decref(text);
    }
    json_decref(fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_are_formatted_as_the_shared_cases_say),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
