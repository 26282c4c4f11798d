// A Lua file as tokens, for checks that loading it cannot make. Lua itself has judged its syntax already.
#ifndef SKULK_CLI_SOURCE_H
#define SKULK_CLI_SOURCE_H

#include "base/array.h"
#include "session/file_limits.h"

/// A comment that holds this keeps `skulk check` quiet about its line.
#define ALLOW_COMMENT "skulk: allow"

typedef enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_STRING, TOKEN_OTHER } token_kind;

/// What the innermost function around a token is.
typedef enum token_scope {
    SCOPE_FILE,
    SCOPE_TRACK,  ///< A track or a handler, written in its state: a string that it returns names a state.
    SCOPE_METHOD, ///< Declared with a colon, or inside one that is: its `self` is no agent.
    SCOPE_OTHER
} token_scope;

typedef struct token {
    token_kind kind;
    token_scope scope;
    bool is_param;    ///< It stands directly in a `params` table.
    bool cannot_wait; ///< Its function is a state's `enter`, `exit` or handler.
    uint32_t line;
    const char *text; ///< A string's comes without its quotes.
} token;

/// Code may look this many tokens before the first and past the last; they are all TOKEN_END.
enum { TOKEN_MARGIN = 8 };

typedef struct lua_source {
    char *path, *texts;
    ARRAY(token) padded;
    const token *first;
    ARRAY(uint32_t) allowed_lines;
    bool is_behaviour, is_scene; ///< It calls `behaviour`; or else it has a key that a scene has.
} lua_source;

/// Fills a zeroed `out` from `text`, which a zero byte follows. False if memory ran out; free it even then.
bool source_read(lua_source *out, const char *path, const char *text, size_t size);
/// The same for a file. False also if it is not Lua, cannot be read, or is larger than `limit`.
bool source_read_file(lua_source *out, const char *path, size_t limit);
void source_free(lua_source *source);

/// Whether the token is this name, keyword or symbol; a string never is.
bool token_is(const token *at, const char *text);
/// Whether it is one of the words in `list`, which spaces part.
bool token_is_any(const token *at, const char *list);
/// The first argument of a call of `name`, with parentheses or without.
const token *token_argument(const token *name);
/// Whether it is a name with arguments after it.
bool token_is_call(const token *at);
/// Whether it is the key in `key = value`, in a table.
bool token_is_key(const token *at);

#endif
