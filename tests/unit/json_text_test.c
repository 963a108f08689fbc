#include "base/json_text.h"
#include "support/unit.h"

#include <stdlib.h>

static void assert_written_as_by_jansson(json_t *value)
{
    char *expected = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    struct text text = {0};

    json_text_add(&text, value);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    free(expected);
    json_decref(value);
}

TEST(run_document_are_written_as_by_jansson)
{
    assert_written_as_by_jansson(
        json_loads("{\"a\\\"\": [[], {}, null, true, false, \"\", \"显卡\"], \"\": [0, -1, "
                   "9223372036854775807, -9223372036854775808, -0.0, 1e300, 1e-7, -2.5, 1e6]}",
                   0, NULL));
}

TEST(every_ascii_character_is_escaped_as_by_jansson)
{
    char all[128];

    for (size_t i = 0; i < sizeof all; i++)
        all[i] = (char)i;
    assert_written_as_by_jansson(json_stringn(all, sizeof all));
}

TEST(fractions_are_written_as_by_jansson)
{
    static const double divisors[] = {1e-3, 10, 48, 64, 1e6, 1e7};

    for (size_t i = 0; i < COUNT_OF(divisors); i++)
        for (int count = 0; count < 2000; count++)
            assert_written_as_by_jansson(json_real(count / divisors[i]));
    for (int count = 6000; count < 65536; count += 7) /* some lie halfway between two roundings */
        assert_written_as_by_jansson(json_real(count / 65536.0));
}

TEST(a_missing_value_fails_the_text)
{
    struct text text = {0};

    json_text_add(&text, NULL);
    assert_true(text.failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_document_are_written_as_by_jansson),
        cmocka_unit_test(every_ascii_character_is_escaped_as_by_jansson),
        cmocka_unit_test(fractions_are_written_as_by_jansson),
        cmocka_unit_test(a_missing_value_fails_the_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
