#include "base/flat_json.h"
#include "support/unit.h"

#include <string.h>

static const char sample[] = "{\"a\": \"RTX 4090\",\"b\":256 , \"c\":0,\n\"d\":true,\"e\":false} ";

/* Returns 1 if the short cut took the text. */
static int check_against_jansson(const char *text)
{
    json_t *flat = flat_json_read(text, text + strlen(text));
    json_t *expected = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    int taken = flat != NULL;

    if (flat && !json_equal(flat, expected))
        fail_msg("misread: %s", text);
    json_decref(flat);
    json_decref(expected);
    return taken;
}

TEST(with_any_one_byte_changed_it_agrees_with_jansson_or_declines)
{
    char text[sizeof sample];
    int taken = 0;

    assert_true(check_against_jansson(sample));
    for (size_t place = 0; place + 1 < sizeof sample; place++)
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            memcpy(text, sample, sizeof sample);
            text[place] = (char)byte;
            taken += check_against_jansson(text);
        }
    assert_in_range(taken, 1000, 2000);
}

TEST(long_numbers_and_strings_are_declined)
{
    assert_true(check_against_jansson("{\"a\":999999999999999999}"));
    assert_false(check_against_jansson("{\"a\":9999999999999999999}"));
    assert_false(check_against_jansson(
        "{\"a\":\"0123456789012345678901234567890123456789012345678901234567890123\"}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_any_one_byte_changed_it_agrees_with_jansson_or_declines),
        cmocka_unit_test(long_numbers_and_strings_are_declined),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
