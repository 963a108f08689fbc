#include "model/source/declaration.h"

#define MAX_OBJECT_BYTES INT32_MAX
#define MAX_ALIGNMENT (64 * KIB)
#define DEFAULT_ALIGNED 16
#define MAX_TYPE_DEPTH 16

/* A struct or union while its members are read. */
struct record {
    struct c_type type;
    bool is_union;
};

const struct symbol *parser_find(const struct parser *parser, const struct token *name)
{
    for (int i = parser->symbol_count - 1; name->kind == TOKEN_NAME && i >= 0; i--)
        if (token_equals(parser->symbols[i].name, name))
            return &parser->symbols[i];
    return NULL;
}

void parser_return_to(struct parser *parser, int scope)
{
    int kept = 0;

    /* A template's own name comes after its parameters, and outlives them. */
    for (int i = 0; i < parser->symbol_count; i++)
        if (parser->symbols[i].scope <= scope)
            parser->symbols[kept++] = parser->symbols[i];
    parser->symbol_count = kept;
    parser->scope = scope;
}

/* A symbol that is not `ok` keeps the present error. */
static void define(struct parser *parser, struct symbol symbol, bool ok)
{
    symbol.scope = parser->scope;
    if (!ok)
        symbol.error = *parser->reader.error;
    parser->is_full |= parser->symbol_count == DECLARATION_MAX_SYMBOLS;
    if (symbol.name && !parser->is_full)
        parser->symbols[parser->symbol_count++] = symbol;
}

static bool accept(struct parser *parser, const char *words)
{
    return token_accept(&parser->reader.at, words);
}

static bool expect(struct parser *parser, const char *word)
{
    return expression_expect(&parser->reader, word);
}

static bool fail(struct parser *parser, const struct remark_kind *kind, const struct token *at)
{
    return remark_set(parser->reader.error, kind, at);
}

/* NULL if the cursor is at no name. */
static const struct token *accept_name(struct parser *parser)
{
    return parser->reader.at->kind == TOKEN_NAME ? parser->reader.at++ : NULL;
}

static bool use(struct parser *parser, const struct symbol *symbol)
{
    parser->reader.at++;
    if (symbol->error.code)
        *parser->reader.error = symbol->error;
    return !symbol->error.code;
}

/* Moves to the comma, semicolon or `closer` that ends an initial value. */
static void skip_value(struct parser *parser, const char *closer)
{
    const struct token **at = &parser->reader.at;

    for (int depth = 0; (*at)->kind != TOKEN_END && !token_among(*at, "; __shared__"); ++*at) {
        if (depth <= 0 && (token_among(*at, ", }") || token_is(*at, closer)))
            return;
        depth += token_among(*at, "( [ {") - token_among(*at, ") ] }");
    }
}

static bool read_alignment(struct parser *parser, int64_t *alignment)
{
    struct expression *reader = &parser->reader;
    const struct token *first = reader->at;
    struct c_type type = {0};
    enum lookup found = reader->read_type(reader, false, &type);

    if (found == LOOKUP_FAILED ||
        (found == LOOKUP_UNKNOWN && !expression_read(reader, &type.alignment)))
        return false;
    if (type.alignment < 1 || type.alignment > MAX_ALIGNMENT ||
        type.alignment & (type.alignment - 1))
        return fail(parser, &REMARK_BAD_ALIGNMENT, first);
    *alignment = max_of(*alignment, type.alignment);
    return expect(parser, ")");
}

/* Any attribute but `aligned` is refused, since it may change a size. */
static bool read_gnu_attribute(struct parser *parser, int64_t *alignment)
{
    if (!expect(parser, "(") || !expect(parser, "aligned __aligned__"))
        return false;
    if (!accept(parser, "("))
        *alignment = max_of(*alignment, DEFAULT_ALIGNED);
    else if (!read_alignment(parser, alignment))
        return false;
    return expect(parser, ")");
}

static bool read_attributes(struct parser *parser, int64_t *alignment)
{
    for (bool ok = true; ok;) {
        if (accept(parser, "alignas _Alignas __align__ __builtin_align__"))
            ok = expect(parser, "(") && read_alignment(parser, alignment);
        else if (accept(parser, "__attribute__"))
            ok =
                expect(parser, "(") && read_gnu_attribute(parser, alignment) && expect(parser, ")");
        else
            return true;
    }
    return false;
}

static bool read_qualifiers(struct parser *parser, struct declaration *out)
{
    while (read_attributes(parser, &out->alignment)) {
        const struct token *word = parser->reader.at;

        if (!accept(parser, "__shared__ extern static const constexpr typedef volatile inline "
                            "__device__ __restrict__ __restrict"))
            return true;
        out->is_shared |= token_is(word, "__shared__");
        out->is_extern |= token_is(word, "extern");
        out->is_static |= token_is(word, "static");
        out->is_constant |= token_among(word, "const constexpr");
        out->is_typedef |= token_is(word, "typedef");
    }
    return false;
}

static bool read_pointers(struct parser *parser, struct declaration *out)
{
    while (accept(parser, "*")) {
        out->pointers++;
        out->element = C_POINTER;
        if (!read_qualifiers(parser, out))
            return false;
    }
    return true;
}

static bool read_dims(struct parser *parser, struct declaration *out)
{
    out->bytes = out->element.size;
    while (accept(parser, "[")) {
        const struct token *first = parser->reader.at;

        if (out->dim_count == DECLARATION_MAX_DIMS)
            return fail(parser, &REMARK_TOO_DEEP, first);
        int64_t *dim = &out->dims[out->dim_count++];
        if (out->dim_count == 1 && out->is_extern && accept(parser, "]"))
            continue;
        if (token_is(first, "]"))
            return fail(parser, &REMARK_NO_SIZE, first);
        if (!expression_read(&parser->reader, dim) || !expect(parser, "]"))
            return false;
        if (*dim < 1)
            return fail(parser, &REMARK_BAD_SIZE, first);
        if (*dim > MAX_OBJECT_BYTES || (out->bytes *= *dim) > MAX_OBJECT_BYTES)
            return fail(parser, &REMARK_TOO_LARGE, first);
    }
    return true;
}

static struct c_type type_of(const struct declaration *declaration)
{
    return (struct c_type){declaration->bytes,
                           max_of(declaration->alignment, declaration->element.alignment),
                           declaration->dim_count ? C_OTHER : declaration->element.kind};
}

/* Defines the constant whose value is at the cursor, readable or not, and moves past it. */
static void read_constant(struct parser *parser, const struct token *name, struct c_type type,
                          const char *closer)
{
    const struct token *first = parser->reader.at;
    struct symbol symbol = {name, SYMBOL_CONSTANT, type};
    bool is_braced = accept(parser, "{");
    bool ok = expression_read(&parser->reader, &symbol.value) &&
              (!is_braced || expect(parser, "}")) &&
              (token_among(parser->reader.at, ", ;") || expect(parser, closer)) &&
              (c_type_convert(&type, &symbol.value) || fail(parser, &REMARK_BAD_CAST, first));

    define(parser, symbol, ok);
    parser->reader.at = first;
    skip_value(parser, closer);
}

static bool read_enumerators(struct parser *parser, struct c_type type)
{
    struct symbol next = {.type = type};

    while (!parser->is_full && (next.name = accept_name(parser))) {
        if (accept(parser, "="))
            read_constant(parser, next.name, (struct c_type){8, 8, C_SIGNED}, "}");
        else
            define(parser, next, true);
        next = parser->symbols[parser->symbol_count - 1];
        next.value += next.value < INT64_MAX;
        if (!accept(parser, ","))
            break;
    }
    return expect(parser, "}");
}

static bool read_enum(struct parser *parser, struct c_type *type)
{
    bool is_scoped = accept(parser, "class struct");
    const struct token *name = accept_name(parser);
    int scope = parser->scope;

    *type = (struct c_type){4, 4, C_SIGNED};
    if (accept(parser, ":") && !c_type_read(&parser->reader.at, type))
        return fail(parser, &REMARK_UNKNOWN_TYPE, parser->reader.at);
    parser->scope += is_scoped;
    bool ok = expect(parser, "{") && read_enumerators(parser, *type);
    parser_return_to(parser, scope);
    define(parser, (struct symbol){name, SYMBOL_TYPE, *type}, ok);
    return ok;
}

static bool add_member(struct parser *parser, struct record *record, struct c_type member)
{
    int64_t offset = record->is_union ? 0 : round_up(record->type.size, member.alignment);

    record->type.size = max_of(record->type.size, offset + member.size);
    record->type.alignment = max_of(record->type.alignment, member.alignment);
    return record->type.size <= MAX_OBJECT_BYTES ||
           fail(parser, &REMARK_TOO_LARGE, parser->reader.at);
}

/* Whether an initial value starts here. Other parentheses hold a function's parameters. */
static bool opens_value(const struct parser *parser, const struct token *at)
{
    if (!token_is(at, "("))
        return token_among(at, "= {");
    const struct symbol *symbol = parser_find(parser, at + 1);

    return at[1].kind == TOKEN_NUMBER || (symbol && symbol->kind == SYMBOL_CONSTANT);
}

static bool read_declarator(struct parser *parser, struct declaration item, struct record *record)
{
    if (!read_pointers(parser, &item))
        return false;
    if (!(item.name = accept_name(parser)))
        return expression_unexpected(&parser->reader);
    bool ok = read_dims(parser, &item) && read_attributes(parser, &item.alignment);
    struct c_type type = type_of(&item);
    bool is_member = record && !item.is_static && !item.is_typedef;

    if (ok && (item.is_shared || is_member) && (!item.bytes || item.is_auto))
        return fail(parser, &REMARK_UNKNOWN_TYPE, item.type_start);
    if (ok && item.is_constant && !item.is_shared && !is_member &&
        opens_value(parser, parser->reader.at)) {
        accept(parser, "=");
        read_constant(parser, item.name, type, ";");
        return true;
    }
    if (item.is_typedef || item.is_shared)
        define(parser,
               (struct symbol){item.name, item.is_typedef ? SYMBOL_TYPE : SYMBOL_OBJECT, type}, ok);
    if (!ok)
        return false;
    if (item.is_shared)
        return (token_among(parser->reader.at, ", ;") || parser->reader.at->kind == TOKEN_END ||
                expression_unexpected(&parser->reader)) &&
               parser->on_shared(parser, &item);
    if (accept(parser, "="))
        skip_value(parser, ";");
    return !is_member || add_member(parser, record, type);
}

// NOLINTBEGIN(misc-no-recursion): MAX_TYPE_DEPTH bounds it.
static bool read_declaration(struct parser *parser, struct record *record);

static bool read_members(struct parser *parser, struct record *record)
{
    int scope = parser->scope++;
    bool ok = parser->reader.depth++ < MAX_TYPE_DEPTH
                  ? expect(parser, "{")
                  : fail(parser, &REMARK_TOO_DEEP, parser->reader.at);

    while (ok && !accept(parser, "}"))
        ok = accept(parser, "public private protected") ? expect(parser, ":")
                                                        : read_declaration(parser, record);
    parser->reader.depth--;
    parser_return_to(parser, scope);
    return ok;
}

static bool read_record(struct parser *parser, bool is_union, struct c_type *type)
{
    struct record record = {{0, 1}, is_union};

    if (!read_attributes(parser, &record.type.alignment))
        return false;
    const struct token *name = accept_name(parser);
    if (name && !token_among(parser->reader.at, "{ :"))
        return fail(parser, &REMARK_UNKNOWN_TYPE, name);
    bool ok = read_members(parser, &record) && read_attributes(parser, &record.type.alignment);
    *type = record.type;
    type->size = round_up(max_of(type->size, 1), type->alignment);
    define(parser, (struct symbol){name, SYMBOL_TYPE, *type}, ok);
    return ok;
}

static bool read_base_type(struct parser *parser, struct declaration *out)
{
    const struct token *first = parser->reader.at;
    bool is_tagged = token_among(first, "struct union class enum");
    const struct symbol *symbol = parser_find(parser, first + is_tagged);

    if (symbol && symbol->kind == SYMBOL_TYPE && !token_among(first + is_tagged + 1, "{ :")) {
        parser->reader.at += is_tagged;
        out->element = symbol->type;
        return use(parser, symbol);
    }
    if (accept(parser, "enum"))
        return read_enum(parser, &out->element);
    if (accept(parser, "struct union class"))
        return read_record(parser, token_is(first, "union"), &out->element);
    out->element = (struct c_type){8, 8, C_SIGNED};
    out->is_auto = accept(parser, "auto");
    if (out->is_auto || c_type_read(&parser->reader.at, &out->element))
        return !token_is(parser->reader.at, "double") || fail(parser, &REMARK_UNKNOWN_TYPE, first);
    return first->kind == TOKEN_NAME ? fail(parser, &REMARK_UNKNOWN_TYPE, first)
                                     : expression_unexpected(&parser->reader);
}

static bool read_specifiers(struct parser *parser, struct declaration *out)
{
    if (!read_qualifiers(parser, out))
        return false;
    out->type_start = parser->reader.at;
    if (!read_base_type(parser, out))
        return false;
    out->type_end = parser->reader.at;
    return read_qualifiers(parser, out);
}

static bool read_type_name(struct parser *parser, struct c_type *type)
{
    struct declaration item = {0};
    bool ok =
        read_specifiers(parser, &item) && read_pointers(parser, &item) && read_dims(parser, &item);

    *type = type_of(&item);
    return ok;
}

static void read_alias(struct parser *parser, const struct token *name, const char *closer)
{
    const struct token *first = parser->reader.at;
    struct symbol symbol = {name, SYMBOL_TYPE};
    bool ok =
        read_type_name(parser, &symbol.type) && (accept(parser, ",") || expect(parser, closer));

    define(parser, symbol, ok);
    parser->reader.at = first;
    skip_value(parser, closer);
}

/* A constant or typedef whose type cannot be read still hides an outer name. Its names keep the
 * present error. `at` is the declaration's first token. */
static void define_unreadable(struct parser *parser, const struct token *at)
{
    bool is_constant = false, is_typedef = false;
    bool is_in_value = false;
    int depth = 0;

    for (; at->kind != TOKEN_END && !token_among(at, "; { } __shared__"); at++) {
        depth += token_among(at, "( [ <") - token_among(at, ") ] >") - 2 * token_is(at, ">>");
        if (depth == 0 && token_among(at, "= ,"))
            is_in_value = token_is(at, "=");
        if (depth != 0 || is_in_value || at->kind != TOKEN_NAME)
            continue;
        bool is_name =
            is_typedef ? token_among(at + 1, "; , [") : is_constant && opens_value(parser, at + 1);

        if (is_name && !token_among(at, "const struct union enum"))
            define(parser, (struct symbol){at, is_typedef ? SYMBOL_TYPE : SYMBOL_CONSTANT}, false);
        is_constant |= token_among(at, "const constexpr");
        is_typedef |= token_is(at, "typedef");
    }
}

static bool read_declaration(struct parser *parser, struct record *record)
{
    const struct token *first = parser->reader.at;
    struct declaration common = {0};

    if (accept(parser, "using")) {
        const struct token *name = accept_name(parser);

        if (!expect(parser, "="))
            return false;
        read_alias(parser, name, ";");
        return expect(parser, ";");
    }
    if (!read_specifiers(parser, &common)) {
        define_unreadable(parser, first);
        return false;
    }
    if (!common.is_shared && accept(parser, ";")) {
        bool is_anonymous =
            token_among(common.type_start, "struct union") && token_is(common.type_start + 1, "{");

        return !record || !is_anonymous || add_member(parser, record, common.element);
    }
    do {
        if (!read_declarator(parser, common, record))
            return false;
    } while (accept(parser, ","));
    return parser->reader.at->kind == TOKEN_END || expect(parser, ";");
}
// NOLINTEND(misc-no-recursion)

bool parser_read_declaration(struct parser *parser)
{
    return read_declaration(parser, NULL);
}

static void read_template_parameter(struct parser *parser)
{
    struct declaration item = {0};
    bool is_type = accept(parser, "typename class");
    bool ok = is_type || read_specifiers(parser, &item);
    const struct token *name = accept_name(parser);

    if (name && ok && accept(parser, "=")) {
        if (is_type)
            read_alias(parser, name, ">");
        else
            read_constant(parser, name, item.element, ">");
    } else if (name) {
        define(parser,
               (struct symbol){name, is_type ? SYMBOL_TYPE : SYMBOL_CONSTANT,
                               .error = {REMARK_NO_DEFAULT.code, REMARK_NO_DEFAULT.key, *name}},
               true);
    }
    skip_value(parser, ">");
}

void parser_read_template(struct parser *parser)
{
    parser->scope++;
    parser->reader.in_template = true;
    do
        read_template_parameter(parser);
    while (accept(parser, ","));
    accept(parser, ">");
    parser->reader.in_template = false;
    parser->scope--;
}

static enum lookup look_up_value(struct expression *reader, int64_t *value)
{
    const struct symbol *symbol = parser_find(reader->context, reader->at);

    if (!symbol || symbol->kind != SYMBOL_CONSTANT)
        return LOOKUP_UNKNOWN;
    *value = symbol->value;
    return use(reader->context, symbol) ? LOOKUP_FOUND : LOOKUP_FAILED;
}

static enum lookup look_up_type(struct expression *reader, bool or_object, struct c_type *type)
{
    const struct symbol *symbol = parser_find(reader->context, reader->at);
    const struct token *probe = reader->at;

    if (symbol && symbol->kind == SYMBOL_OBJECT && or_object) {
        *type = symbol->type;
        return use(reader->context, symbol) ? LOOKUP_FOUND : LOOKUP_FAILED;
    }
    if (symbol ? symbol->kind != SYMBOL_TYPE
               : !token_among(probe, "const struct") && !c_type_read(&probe, type))
        return LOOKUP_UNKNOWN;
    bool ok = reader->depth++ < EXPRESSION_MAX_DEPTH
                  ? read_type_name(reader->context, type)
                  : fail(reader->context, &REMARK_TOO_DEEP, reader->at);
    reader->depth--;
    return ok ? LOOKUP_FOUND : LOOKUP_FAILED;
}

void parser_start(struct parser *parser, const struct token *tokens, struct remark *error)
{
    parser->reader = (struct expression){tokens, error, parser, look_up_value, look_up_type};
}
