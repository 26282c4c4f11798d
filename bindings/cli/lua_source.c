// Works out where each token of a file stands: in which kind of function, and in which table of a behaviour.
// It follows only the nesting of brackets and blocks, and parses nothing else.
#include "cli/lua_source.h"

#include "platform/ascii.h"
#include "platform/files.h"
#include "platform/text.h"

#include <string.h>

/// Lua itself refuses to nest deeper than 200.
enum { DEEPEST_NESTING = 256 };

/// What holds inside an open bracket or block.
typedef struct nesting {
    table_role role;
    token_scope scope;
    bool cannot_wait;
} nesting;

static table_role role_of_table(const token *brace, table_role outer) {
    if (token_is(token_callee(brace), "behaviour")) return ROLE_STATE;
    if (!token_is(brace - 1, "=")) return ROLE_NONE;
    if (outer == ROLE_STATES) return ROLE_STATE;
    if (outer == ROLE_SENSES) return ROLE_SENSE;

    const token *key = brace - 2;
    if (token_is(key, "colours")) return ROLE_COLOURS;
    if (outer != ROLE_STATE) return ROLE_NONE;
    if (token_is(key, "senses")) return ROLE_SENSES;
    if (token_is(key, "params")) return ROLE_PARAMS;
    if (token_is(key, "states")) return ROLE_STATES;
    if (token_is(key, "on")) return ROLE_HANDLERS;
    return ROLE_NONE;
}

/// Whether the function is declared as in `function a.b:c()`.
static bool is_declared_with_colon(const token *keyword) {
    const token *name = keyword + 1;
    while (name->kind == TOKEN_NAME && token_is(name + 1, ".")) name += 2;
    return token_is(name + 1, ":");
}

static token_scope scope_of_function(const token *keyword, nesting outer) {
    if (outer.scope == SCOPE_METHOD || is_declared_with_colon(keyword)) return SCOPE_METHOD;
    if (outer.role == ROLE_STATES || outer.role == ROLE_HANDLERS) return SCOPE_TRACK;

    // In a state, a track is a function with no key, or with the key `run`.
    bool is_track = token_is_any(keyword - 1, "{ , ;") || token_is(keyword - 2, "run");
    return outer.role == ROLE_STATE && is_track ? SCOPE_TRACK : SCOPE_OTHER;
}

/// What holds after `opener`, which opens a bracket or a block.
static nesting nesting_inside(const token *opener, nesting outer) {
    nesting inner = {ROLE_NONE, outer.scope, outer.cannot_wait};
    if (token_is(opener, "{")) inner.role = role_of_table(opener, outer.role);

    if (token_is(opener, "function")) {
        bool is_enter_or_exit = outer.role == ROLE_STATE && token_is_any(opener - 2, "enter exit");
        inner.scope = scope_of_function(opener, outer);
        inner.cannot_wait = is_enter_or_exit || outer.role == ROLE_HANDLERS;
    }
    return inner;
}

static void mark_scopes(token *first) {
    nesting stack[DEEPEST_NESTING] = {{ROLE_NONE, SCOPE_FILE, false}};
    size_t depth = 0;

    for (token *at = first; at->kind != TOKEN_END; at++) {
        nesting current = stack[depth];
        at->scope = current.scope;
        at->cannot_wait = current.cannot_wait;
        at->table = current.role;

        if (token_opens(at) && depth + 1 < DEEPEST_NESTING) stack[++depth] = nesting_inside(at, current);
        if (token_closes(at) && depth > 0) depth--;
    }
}

static bool calls_behaviour(const token *at) {
    return token_is(at, "behaviour") && token_is_any(at + 1, "{ (");
}

static bool sets_key_of_scene(const token *at) {
    if (at->scope != SCOPE_FILE || !token_is_any(at, "level agents scripts")) return false;

    // A module may have a `level` too, such as a monster's.
    const token *value = at + 2;
    bool is_number = value->kind == TOKEN_OTHER && ascii_is_digit(value->text[0]);
    if (is_number || token_is(value, "function")) return false;

    bool is_assigned_member = token_is(at - 1, ".") && token_is(at + 1, "=");
    return is_assigned_member || token_is_key(at);
}

static bool sets_metatable(const token *at) { return token_is(at, "setmetatable"); }

static bool names_skulk(const token *at) { return strcmp(at->text, "skulk") == 0; }

/// As in `skulk.world {`, or `require("skulk").scene(`.
static bool opens_world(const token *at) {
    if (!token_is_any(at, "world scene") || !token_is(at - 1, ".") || !token_is_call(at)) return false;
    return names_skulk(token_is(at - 2, ")") ? at - 3 : at - 2);
}

/// As in `function love.conf(`.
static bool defines_love_callback(const token *at) {
    return token_is(at, "love") && token_is(at - 1, "function") && token_is(at + 1, ".");
}

static bool is_hosts_code(const token *at) { return opens_world(at) || defines_love_callback(at); }

static bool has_token(const lua_source *source, bool (*matches)(const token *at)) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++)
        if (matches(at)) return true;
    return false;
}

bool lua_source_read(lua_source *source, const char *path, const char *text, size_t size) {
    source->path = memory_copy_text(NULL, path);
    if (!source->path || !lexer_scan(&source->lexed, text, size)) return false;

    token *first = source->lexed.tokens.items + TOKEN_MARGIN;
    mark_scopes(first);
    source->first = first;

    source->is_behaviour = has_token(source, calls_behaviour);
    source->is_host = !source->is_behaviour && has_token(source, is_hosts_code);
    source->is_scene = !source->is_behaviour && !source->is_host && has_token(source, sets_key_of_scene);
    source->is_library = has_token(source, sets_metatable) && !has_token(source, names_skulk);
    return true;
}

bool has_lua_extension(const char *path) { return text_same_any_case(file_extension(path), ".lua"); }

bool lua_source_read_file(lua_source *source, const char *path, size_t limit) {
    if (!has_lua_extension(path)) return false;

    skulk_bytes text = {0};
    if (file_read(NULL, NULL, path, limit, &text, NULL) != SKULK_OK) return false;
    bool is_read = lua_source_read(source, path, text.data, text.size);
    skulk_bytes_free(&text);
    return is_read;
}

void lua_source_free(lua_source *source) {
    memory_free(NULL, source->path);
    lexed_text_free(&source->lexed);
    *source = (lua_source){0};
}
