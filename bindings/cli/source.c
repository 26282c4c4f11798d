#include "cli/source.h"

#include "platform/files.h"
#include "platform/text.h"

#include <string.h>

/// Lua itself refuses to nest deeper than 200.
enum { DEEPEST = 256 };

typedef struct scanner {
    lua_source *source;
    const char *at, *end;
    char *out;
    uint32_t line;
} scanner;

bool token_is(const token *at, const char *text) {
    return at->kind != TOKEN_STRING && strcmp(at->text, text) == 0;
}

bool token_is_any(const token *at, const char *list) {
    size_t length = strlen(at->text);
    for (const char *word = list; at->kind != TOKEN_STRING && *word; word += *word == ' ') {
        size_t size = strcspn(word, " ");
        if (size == length && memcmp(word, at->text, size) == 0) return true;
        word += size;
    }
    return false;
}

const token *token_argument(const token *name) { return name + (token_is(name + 1, "(") ? 2 : 1); }

bool token_is_call(const token *at) {
    return at->kind == TOKEN_NAME && (token_is_any(at + 1, "( {") || at[1].kind == TOKEN_STRING);
}

bool token_is_key(const token *at) {
    return at->kind == TOKEN_NAME && token_is(at + 1, "=") && token_is_any(at - 1, "{ , ;");
}

static char advance(scanner *s) {
    s->line += text_ends_line(s->at);
    return *s->at++;
}

/// The length of the opening bracket of a long string at `at`; 0 if there is none.
static size_t long_bracket(const char *at) {
    size_t equals = *at == '[' ? strspn(at + 1, "=") : 0;
    return *at == '[' && at[equals + 1] == '[' ? equals + 2 : 0;
}

static void scan_long_string(scanner *s, size_t bracket) {
    for (s->at += bracket; s->at < s->end; *s->out++ = advance(s)) {
        if (*s->at != ']' || strspn(s->at + 1, "=") != bracket - 2 || s->at[bracket - 1] != ']') continue;
        s->at += bracket;
        return;
    }
}

static void scan_string(scanner *s) {
    char quote = *s->at++;
    while (s->at < s->end) {
        char c = advance(s);
        if (c == quote) return;
        if (c == '\\' && s->at < s->end) {
            c = advance(s);
            if (c == 'n' || c == 't') c = c == 'n' ? '\n' : '\t';
        }
        *s->out++ = c;
    }
}

static bool skip_comment(scanner *s) {
    char *text = s->out;
    uint32_t line = s->line;
    s->at += 2;
    if (long_bracket(s->at))
        scan_long_string(s, long_bracket(s->at));
    else
        while (s->at < s->end && *s->at != '\n' && *s->at != '\r') *s->out++ = *s->at++;
    *s->out = '\0';
    s->out = text;
    return !strstr(text, ALLOW_COMMENT) || array_push(NULL, &s->source->allowed_lines, line);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_in_name(char c) { return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

static token_kind scan_token(scanner *s) {
    char c = *s->at;
    if (c == '"' || c == '\'' || long_bracket(s->at)) {
        if (c == '[')
            scan_long_string(s, long_bracket(s->at));
        else
            scan_string(s);
        return TOKEN_STRING;
    }
    if (is_in_name(c)) {
        while (is_in_name(*s->at) || (is_digit(c) && *s->at == '.')) *s->out++ = *s->at++;
        return is_digit(c) ? TOKEN_OTHER : TOKEN_NAME;
    }
    *s->out++ = *s->at++;
    bool is_pair = (*s->at == '=' && c && strchr("=~<>", c)) || (*s->at == c && (c == '.' || c == ':'));
    if (is_pair) *s->out++ = *s->at++;
    return TOKEN_OTHER;
}

static bool scan(scanner *s) {
    if (strncmp(s->at, "\xEF\xBB\xBF", 3) == 0) s->at += 3;
    if (*s->at == '#') s->at += strcspn(s->at, "\r\n");
    while (s->at < s->end) {
        if ((unsigned char)*s->at <= ' ' || (unsigned char)*s->at >= 0x80) {
            advance(s);
        } else if (s->at[0] == '-' && s->at[1] == '-') {
            if (!skip_comment(s)) return false;
        } else {
            token found = {.line = s->line, .text = s->out};
            found.kind = scan_token(s);
            *s->out++ = '\0';
            if (!array_push(NULL, &s->source->padded, found)) return false;
        }
    }
    return true;
}

typedef enum table_role { ROLE_NONE, ROLE_STATE, ROLE_STATES, ROLE_HANDLERS, ROLE_PARAMS } table_role;

/// An open bracket or block.
typedef struct frame {
    table_role role;
    token_scope scope;
    bool cannot_wait;
} frame;

static table_role role_of_table(const token *brace, table_role around) {
    if (token_is(brace - (token_is(brace - 1, "(") ? 2 : 1), "behaviour")) return ROLE_STATE;
    if (!token_is(brace - 1, "=")) return ROLE_NONE;
    if (around == ROLE_STATES) return ROLE_STATE;
    if (around != ROLE_STATE) return ROLE_NONE;
    if (token_is(brace - 2, "params")) return ROLE_PARAMS;
    return token_is(brace - 2, "states") ? ROLE_STATES
           : token_is(brace - 2, "on")   ? ROLE_HANDLERS
                                         : ROLE_NONE;
}

static token_scope scope_of_function(const token *keyword, frame around) {
    const token *name = keyword + 1;
    while (name->kind == TOKEN_NAME && token_is(name + 1, ".")) name += 2;
    if (around.scope == SCOPE_METHOD || token_is(name + 1, ":")) return SCOPE_METHOD;
    if (around.role == ROLE_STATES || around.role == ROLE_HANDLERS) return SCOPE_TRACK;
    bool is_track = token_is_any(keyword - 1, "{ , ;") || token_is(keyword - 2, "run");
    return around.role == ROLE_STATE && is_track ? SCOPE_TRACK : SCOPE_OTHER;
}

static void find_scopes(lua_source *source) {
    frame open[DEEPEST] = {{ROLE_NONE, SCOPE_FILE, false}};
    size_t depth = 0;
    for (token *at = source->padded.items + TOKEN_MARGIN; at->kind != TOKEN_END; at++) {
        frame around = open[depth], inside = {ROLE_NONE, around.scope, around.cannot_wait};
        at->scope = around.scope;
        at->cannot_wait = around.cannot_wait;
        at->is_param = around.role == ROLE_PARAMS;
        if (token_is(at, "{")) inside.role = role_of_table(at, around.role);
        if (token_is(at, "function")) {
            inside.scope = scope_of_function(at, around);
            inside.cannot_wait = around.role == ROLE_HANDLERS ||
                                 (around.role == ROLE_STATE && token_is_any(at - 2, "enter exit"));
        }
        if (token_is_any(at, "{ ( [ function do if repeat") && depth + 1 < DEEPEST) open[++depth] = inside;
        if (token_is_any(at, "} ) ] end until") && depth > 0) depth--;

        source->is_behaviour |= token_is(at, "behaviour") && token_is_any(at + 1, "{ (");
        bool is_set = token_is_key(at) || (token_is(at - 1, ".") && token_is(at + 1, "="));
        source->is_scene |= at->scope == SCOPE_FILE && is_set && token_is_any(at, "level agents scripts");
    }
    source->is_scene &= !source->is_behaviour;
}

static bool add_margin(lua_source *source) {
    for (int i = 0; i < TOKEN_MARGIN; i++)
        if (!array_push(NULL, &source->padded, (token){.kind = TOKEN_END, .text = ""})) return false;
    return true;
}

bool source_read(lua_source *out, const char *path, const char *text, size_t size) {
    out->path = memory_copy_text(NULL, path);
    out->texts = memory_zeroed(NULL, size + 1, 2);
    scanner s = {out, text, text + size, out->texts, 1};
    if (!out->path || !out->texts || !add_margin(out) || !scan(&s) || !add_margin(out)) return false;
    out->first = out->padded.items + TOKEN_MARGIN;
    find_scopes(out);
    return true;
}

bool source_read_file(lua_source *out, const char *path, size_t limit) {
    skulk_bytes text = {0};
    bool is_read = text_same_any_case(file_extension(path), ".lua") &&
                   file_read(NULL, NULL, path, limit, &text, NULL) == SKULK_OK &&
                   source_read(out, path, text.data, text.size);
    skulk_bytes_free(&text);
    return is_read;
}

void source_free(lua_source *source) {
    memory_free(NULL, source->path);
    memory_free(NULL, source->texts);
    memory_free(NULL, source->padded.items);
    memory_free(NULL, source->allowed_lines.items);
    *source = (lua_source){0};
}
