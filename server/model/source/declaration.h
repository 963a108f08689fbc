/* One C++ declaration at a time, and the names that earlier ones gave a meaning. */
#pragma once

#include "model/source/expression.h"

#define DECLARATION_MAX_DIMS 8
#define DECLARATION_MAX_SYMBOLS 1024

enum symbol_kind {
    SYMBOL_CONSTANT,
    SYMBOL_TYPE,
    SYMBOL_OBJECT
};

struct symbol {
    const struct token *name;
    enum symbol_kind kind;
    struct c_type type;
    int64_t value;
    struct remark error; /* why it could not be read, which matters only if it is used */
    int scope;
};

struct declaration {
    const struct token *name;
    const struct token *type_start, *type_end;
    int pointers;
    struct c_type element;
    int64_t dims[DECLARATION_MAX_DIMS]; /* the first is 0 for [] */
    int dim_count;
    int64_t bytes; /* with [] counted as [1] */
    int64_t alignment;
    bool is_shared, is_extern, is_static, is_constant, is_typedef, is_auto;
};

struct parser {
    struct expression reader;
    struct symbol symbols[DECLARATION_MAX_SYMBOLS];
    int symbol_count, scope;
    bool is_full; /* a name was dropped, so no later one can be trusted */
    void *context;
    bool (*on_shared)(struct parser *parser, const struct declaration *declaration);
};

/* Prepares a zeroed parser. */
void parser_start(struct parser *parser, const struct token *tokens, struct remark *error);

/* Reads a declaration up to its semicolon. After a failure the cursor is somewhere inside it. */
bool parser_read_declaration(struct parser *parser);

/* Reads what follows `template <`. The parameters belong to the next scope. */
void parser_read_template(struct parser *parser);

/* Forgets the names of the scopes inside this one. */
void parser_return_to(struct parser *parser, int scope);

/* The innermost meaning of the name, or NULL. */
const struct symbol *parser_find(const struct parser *parser, const struct token *name);
