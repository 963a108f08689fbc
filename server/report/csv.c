#include "report/csv.h"

void csv_add_text(const char *text, struct text *out)
{
    bool quoted = text[strcspn(text, ",;\t\"\r\n")] != '\0';
    const char *first = text + strspn(text, " \t\r\n");

    text_add(out, quoted ? "\"" : "");
    text_add(out, *first && strchr("=+-@", *first) ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        text_add_bytes(out, text, (size_t)(quote - text));
        text_add(out, "\"\"");
    }
    text_add(out, text);
    text_add(out, quoted ? "\"" : "");
}
