/* Sentences, numbers and clipping. */
#include "base/phrasebook.h"
#include "base/utf8.h"
#include "support/unit.h"

/* A key that the catalogue lacks is its own template. */
static void assert_says(const struct sentence *sentence, const char *expected)
{
    struct text text = {0};

    language_say(language_english(), sentence, &text);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

TEST(numbers_take_the_style_of_their_placeholder)
{
    assert_says(SENTENCE("{n} {n:plain} {n:size}", NUMBER("n", 49152)), "49,152 49152 48 KiB");
    assert_says(SENTENCE("{n} {n:percent}", NUMBER("n", 2.0 / 3)), "0.67 66.7%");
    assert_says(SENTENCE("{n} {m}", NUMBER("n", -1234.05), NUMBER("m", -0.001)), "-1,234.05 0");
    assert_says(SENTENCE("{n:size}", NUMBER("n", 85017493504)), "79.2 GiB");
    assert_says(SENTENCE("{n|a|b} {m|a|b}", NUMBER("n", 1), NUMBER("m", 0)), "a b");
}

TEST(a_value_is_never_read_as_a_template)
{
    assert_says(SENTENCE("{ {a} }", TEXT("a", "{b} %s"), NUMBER("b", 1)), "{ {b} %s }");
    assert_says(SENTENCE("{a} {a:key}", TEXT("a", "resource.warps")), "resource.warps warp slots");
}

TEST(a_language_is_found_by_its_primary_tag)
{
    assert_ptr_equal(language_find("tlh, EN-gb;q=0.3"), language_english());
    assert_null(language_find("tlh, en;q=0"));
    assert_null(language_find(""));
}

TEST(clipping_leaves_valid_utf8_on_one_line)
{
    char out[11];

    assert_string_equal(utf8_clip(out, sizeof out, "共享内存"), "共享…");
    assert_string_equal(utf8_clip(out, sizeof out, "0123456789"), "0123456789");
    assert_string_equal(utf8_clip(out, sizeof out, "a\n\xff\xed\xa0\x80\xe5\x85"), "a ??????");
}

TEST(a_phrasebook_keeps_the_sentences_behind_a_text)
{
    json_t *book = json_object();
    json_t *text = phrasebook_say(book, SENTENCE("failure.largest_block", NUMBER("threads", 1)), 1);
    const json_t *part = json_array_get(json_object_get(book, json_string_value(text)), 0);
    struct sentence again = phrasebook_sentence(json_string_value(json_object_get(part, "key")),
                                                json_object_get(part, "values"));

    assert_string_equal(json_string_value(text), "The largest block that runs has 1 thread.");
    assert_says(&again, json_string_value(text));
    json_decref(text);
    json_decref(book);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_the_style_of_their_placeholder),
        cmocka_unit_test(a_value_is_never_read_as_a_template),
        cmocka_unit_test(a_language_is_found_by_its_primary_tag),
        cmocka_unit_test(clipping_leaves_valid_utf8_on_one_line),
        cmocka_unit_test(a_phrasebook_keeps_the_sentences_behind_a_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
