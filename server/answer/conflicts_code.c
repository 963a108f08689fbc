#include "answer/conflicts_code.h"

#include "answer/layout_code.h"
#include "base/json_text.h"

#include <inttypes.h>
#include <stdlib.h>

/* What stands between each pair of brackets after a name. */
struct subscripts {
    struct token items[DECLARATION_MAX_DIMS];
    int count;
};

/* Comments at either end of a subscript are left out. */
static struct subscripts subscripts_of(const char *text)
{
    struct subscripts found = {0};
    struct tokens tokens = {0};
    struct remark error;

    if (lexer_read(text, &tokens, &error) && tokens.count > 2) {
        const struct token *at = tokens.items + token_is(tokens.items, "&") + 1;

        while (token_is(at, "[") && found.count < DECLARATION_MAX_DIMS) {
            const struct token *close = token_skip_brackets(at) - 1;

            if (!token_is(close, "]"))
                break;
            found.items[found.count++] =
                (struct token){at + 2 == close ? at[1].kind : TOKEN_OTHER, at[1].start,
                               (int)max_of(0, close[-1].start + close[-1].size - at[1].start)};
            at = close + 1;
        }
    }
    free(tokens.items);
    return found;
}

static void add_operand(const struct subscripts *subscripts, int i, struct text *out)
{
    const struct token *item = &subscripts->items[i];

    if (i >= subscripts->count)
        text_add(out, "0");
    else
        text_add_format(out, item->kind == TOKEN_OTHER ? "(%.*s)" : "%.*s", item->size,
                        item->start);
}

/* The number that the first `count` subscripts make together. */
static void add_flat(const struct declaration *array, const struct subscripts *subscripts,
                     int count, struct text *out)
{
    for (int i = 1; i < count; i++)
        text_add(out, "(");
    add_operand(subscripts, 0, out);
    for (int i = 1; i < count; i++) {
        text_add_format(out, " * %" PRId64 " + ", array->dims[i]);
        add_operand(subscripts, i, out);
        text_add(out, ")");
    }
}

/* Where the swizzle only XORs bits of the row into the column, it is written so. */
static bool add_column_swizzle(const struct declaration *array, const struct subscripts *subscripts,
                               const struct cure *cure, struct text *out)
{
    int last = array->dim_count - 1;
    int64_t row = array->dims[last];

    if (last == 0 || (row & (row - 1)) || 1 << (cure->base + cure->bits) > row ||
        1LL << (cure->base + cure->shift) < row)
        return false;
    for (int i = 0; i <= last; i++) {
        text_add(out, "[");
        add_operand(subscripts, i, out);
        text_add(out, i < last ? "]" : " ^ (");
    }
    int64_t divisor = (1LL << (cure->base + cure->shift)) / row;

    add_flat(array, subscripts, last, out);
    if (divisor > 1)
        text_add_format(out, " / %" PRId64, divisor);
    text_add_format(out, " %% %d", 1 << cure->bits);
    if (cure->base)
        text_add_format(out, " * %d", 1 << cure->base);
    text_add(out, ")]");
    return true;
}

static void add_swizzle(const struct declaration *array, const char *flat, const struct cure *cure,
                        struct text *out)
{
    for (int i = 0; i < array->dim_count; i++) {
        int64_t stride = 1;

        for (int inner = i + 1; inner < array->dim_count; inner++)
            stride *= array->dims[inner];
        text_add_format(out, "[(%s ^ ((%s >> %d) & %d))", flat, flat, cure->shift,
                        ((1 << cure->bits) - 1) << cure->base);
        if (stride > 1)
            text_add_format(out, " / %" PRId64, stride);
        if (i > 0)
            text_add_format(out, " %% %" PRId64, array->dims[i]);
        text_add(out, "]");
    }
}

static json_t *cured_access(const struct declaration *array, const char *at,
                            const struct cure *cure)
{
    struct subscripts subscripts = subscripts_of(at);
    struct text out = {0}, flat = {0};

    add_flat(array, &subscripts, array->dim_count, &flat);
    text_add_format(&out, "%.*s", array->name->size, array->name->start);
    if (cure->padding)
        text_add_format(&out, "[%s + %s / %" PRId64 " * %" PRId64 "]", text_string(&flat),
                        text_string(&flat), cure->row, cure->padding);
    else if (!add_column_swizzle(array, &subscripts, cure, &out))
        add_swizzle(array, text_string(&flat), cure, &out);
    text_free(&flat);
    return json_text_take_string(&out);
}

/* Lengthens the last dimension, in the request's source and as a line of code. */
static bool pad_declaration(const struct study *study, const struct variable *variable,
                            const struct cure *cure, json_t *request, struct text *code)
{
    const struct declaration *array = &variable->declared;
    size_t place = (uintptr_t)array->name->start - (uintptr_t)study->text.data;
    struct text old = {0}, padded = {0};

    if (place >= strlen(study->source))
        return false;
    const char *start = study->source + place;

    text_add_bytes(&old, start, min_of((int64_t)strcspn(start, ";"), STUDY_MAX_AT_CHARACTERS));
    struct subscripts dims = subscripts_of(text_string(&old));
    bool is_written = dims.count == array->dim_count;

    if (is_written) {
        const struct token *last = &dims.items[dims.count - 1];
        json_t *type = layout_code_type(array);

        text_add_bytes(&padded, old.data, last->start - old.data);
        add_operand(&dims, dims.count - 1, &padded);
        text_add_format(&padded, " + %" PRId64,
                        dims.count > 1 ? cure->padding : cure->extra_bytes / array->element.size);
        text_add_format(code, "%s__shared__ __align__(%" PRId64 ") %s %s];\n",
                        variable->is_dynamic ? "extern " : "",
                        max_of(array->alignment, cure->alignment),
                        type ? json_string_value(type) : "", text_string(&padded));
        json_object_set_new(request, "source",
                            json_sprintf("%.*s%s%s", (int)place, study->source,
                                         text_string(&padded),
                                         start + (last->start + last->size - old.data)));
        json_decref(type);
    }
    text_free(&old);
    text_free(&padded);
    return is_written;
}

static json_t *cute_form(const struct declaration *array, const struct cure *cure)
{
    int64_t last = array->dim_count > 1 ? array->dims[array->dim_count - 1] : cure->elements;
    int64_t row = cure->padding ? cure->row : last;
    struct text out = {0};

    text_add_format(&out, "auto %.*s_layout = ", array->name->size, array->name->start);
    if (cure->bits)
        text_add_format(&out, "cute::composition(cute::Swizzle<%d, %d, %d>{},\n    ", cure->bits,
                        cure->base, cure->shift);
    text_add_format(&out,
                    "cute::Layout<cute::Shape<cute::Int<%" PRId64 ">, cute::Int<%" PRId64
                    ">>, cute::Stride<cute::Int<%" PRId64 ">, cute::Int<1>>>{}%s;\n",
                    div_ceil(cure->elements, row), row, row + cure->padding, cure->bits ? ")" : "");
    return json_text_take_string(&out);
}

/* From an element's number to its new one. */
static void add_index_function(const struct declaration *array, const struct cure *cure,
                               struct text *code)
{
    text_add_format(code, "[[maybe_unused]] auto %.*s_index = [](unsigned i) { return ",
                    array->name->size, array->name->start);
    if (cure->padding)
        text_add_format(code, "i + i / %" PRId64 " * %" PRId64 "; };\n", cure->row, cure->padding);
    else
        text_add_format(code, "i ^ ((i >> %d) & %d); };\n", cure->shift,
                        ((1 << cure->bits) - 1) << cure->base);
}

/* An array of one dimension is indexed through the function, which is far shorter to read. */
static void add_comment(const struct declaration *array, const char *before, const json_t *after,
                        struct text *code)
{
    struct subscripts subscripts = subscripts_of(before);
    const struct token *name = array->name, *index = subscripts.items;
    size_t start = code->size;

    text_add_format(code, "// %s  ->  ", before);
    if (array->dim_count == 1 && subscripts.count == 1)
        text_add_format(code, "%.*s[%.*s_index(%.*s)]", name->size, name->start, name->size,
                        name->start, index->size, index->start);
    else
        text_add(code, after ? json_string_value(after) : "");
    for (size_t i = start; i < code->size; i++)
        if ((unsigned char)code->data[i] < ' ')
            code->data[i] = ' ';
    text_add(code, "\n");
}

json_t *conflicts_code(const struct study *study, const json_t *input, const struct variable *array,
                       const struct cure *cure)
{
    const struct declaration *declared = &array->declared;
    bool moves_index = cure->bits || declared->dim_count == 1;
    bool grows = cure->padding && !(array->is_dynamic && declared->dim_count == 1);
    json_t *request = json_deep_copy(input);
    struct text code = {0};

    if (grows && !pad_declaration(study, array, cure, request, &code)) {
        json_decref(request);
        return NULL;
    }
    if (moves_index)
        add_index_function(declared, cure, &code);
    for (size_t i = 0; moves_index && i < study->count; i++) {
        if (study->accesses[i].trace.array != array)
            continue;
        const struct studied_access *access = &study->accesses[i];
        json_t *at = cured_access(declared, access->at, cure);

        add_comment(declared, access->at, at, &code);
        json_object_update_new(json_array_get(json_object_get(request, "accesses"), i),
                               json_pack("{s:o, s:s}", "at", at, "replaces",
                                         access->replaces ? access->replaces : access->at));
    }
    return json_pack("{s:o, s:o, s:o}", "code", json_text_take_string(&code), "cute",
                     cute_form(declared, cure), "request", request);
}
