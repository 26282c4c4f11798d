// The tokens of a Lua file, and the questions that can be asked about one and its neighbours.
#ifndef SKULK_CLI_TOKEN_H
#define SKULK_CLI_TOKEN_H

#include "base/array.h"

typedef enum token_kind {
    TOKEN_END,  ///< Stands before the first token, and after the last.
    TOKEN_NAME, ///< An identifier or a keyword.
    TOKEN_STRING,
    TOKEN_OTHER ///< A number or a symbol.
} token_kind;

/// What the innermost function around a token is.
typedef enum token_scope {
    SCOPE_FILE,   ///< There is none.
    SCOPE_TRACK,  ///< A track or a handler, written in its state. A string that it returns names a state.
    SCOPE_METHOD, ///< It is declared with a colon, or inside one that is. Its `self` is no agent.
    SCOPE_OTHER
} token_scope;

/// What a table constructor is to a behaviour.
typedef enum table_role {
    ROLE_NONE,
    ROLE_STATE,    ///< A state, or the behaviour itself.
    ROLE_STATES,   ///< A state's `states`.
    ROLE_HANDLERS, ///< A state's `on`.
    ROLE_PARAMS,   ///< A state's `params`.
    ROLE_SENSES,   ///< The behaviour's `senses`.
    ROLE_SENSE,    ///< One of those.
    ROLE_COLOURS   ///< The field `colours`. Its keys name states, but lead to none.
} table_role;

typedef struct token {
    token_kind kind;
    token_scope scope;
    table_role table; ///< That of the table in which it stands directly.
    bool cannot_wait; ///< Its function is a state's `enter`, `exit` or handler.
    uint32_t line;    ///< 0 for TOKEN_END.
    const char *text; ///< A string's comes without its quotes.
} token;

/// A file's tokens lie in one array, with this many TOKEN_END on either side. Code may therefore look this
/// far from any token, as in `at - 2`, without a check.
enum { TOKEN_MARGIN = 8 };

typedef ARRAY(token) token_array;

/// Whether the token is this name, keyword or symbol. A string never is.
bool token_is(const token *at, const char *text);
/// Whether it is one of the words in `list`, which are separated by spaces.
bool token_is_any(const token *at, const char *list);
/// Whether it follows `owner` and `separator`, as `near` follows `when` and `.` in `when.near`.
bool token_is_member_of(const token *at, const char *owner, const char *separator);
/// Whether it is the key in `key = value`, in a table.
bool token_is_key(const token *at);
/// Whether it is a name with arguments after it.
bool token_is_call(const token *at);
/// Whether it opens a bracket or a block, and whether it closes one.
bool token_opens(const token *at);
bool token_closes(const token *at);

/// Where the first argument of a call of `name` starts, with parentheses or without.
const token *token_first_argument(const token *name);
/// The reverse: the name that is called, supposing that `argument` starts a first argument.
const token *token_callee(const token *argument);
/// Where the argument at `index`, from 0, starts; NULL if the call has fewer.
const token *token_argument(const token *name, int index);

/// The token after the bracket that closes `opener`; or the TOKEN_END.
const token *token_after_brackets(const token *opener);
/// Where the first item of the table that `brace` opens starts; NULL if it is empty, or `brace` is no `{`.
/// `brace` may be NULL.
const token *token_first_item(const token *brace);
/// Given the start of an item in a table or among arguments, the start of the next; NULL after the last.
const token *token_next_item(const token *item);

/// Whether the token, which may be NULL, is a string and no mere part of an expression.
static inline bool token_is_whole_string(const token *at) {
    return at && at->kind == TOKEN_STRING && !token_is_any(at + 1, ".. == ~=");
}

#endif
