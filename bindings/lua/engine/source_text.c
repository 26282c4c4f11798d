// Splits a script's text into lines, and finds the keys that stand on each.
#include "lua/engine/source_text.h"

#include "lua/guard/meter.h"

// The stack of both natives.
enum { TEXT = 1, RESULT };

typedef struct text_span {
    const char *start;
    const char *end;
} text_span;

// Gives the text, charges for reading it, and pushes the table to fill.
static text_span begin_native(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, TEXT, &length);
    meter_charge(L, length);

    lua_settop(L, TEXT);
    lua_newtable(L);
    return (text_span){text, text + length};
}

// Takes the first line off `rest`, or gives false if none is left. A line ends with LF, CR LF or CR, and what
// follows the last of those is a line too, even if it is empty.
static bool take_line(text_span *rest, text_span *line) {
    if (!rest->start) return false;
    const char *end = rest->start;
    while (end < rest->end && *end != '\n' && *end != '\r') end++;
    *line = (text_span){rest->start, end};

    // A zero follows every Lua string, so looking one byte ahead is safe.
    if (end == rest->end)
        rest->start = NULL;
    else
        rest->start = end[0] == '\r' && end[1] == '\n' ? end + 2 : end + 1;
    return true;
}

static void push_span(lua_State *L, text_span span) {
    lua_pushlstring(L, span.start, (size_t)(span.end - span.start));
}

// split_lines(text) gives a list of its lines.
static int native_split_lines(lua_State *L) {
    text_span rest = begin_native(L);
    text_span line;
    for (lua_Integer number = 1; take_line(&rest, &line); number++) {
        push_span(L, line);
        lua_rawseti(L, RESULT, number);
    }
    return 1;
}

// Keys

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool is_quote(char c) { return c == '"' || c == '\''; }

static bool is_in_name(char c) {
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    return is_letter || (c >= '0' && c <= '9') || c == '_';
}

// Whether `text` ends in `["name"]`.
static bool find_quoted_key(text_span text, text_span *key) {
    enum { SHORTEST = sizeof "['']" - 1 };
    if (text.end - text.start < SHORTEST) return false;
    if (text.end[-1] != ']' || !is_quote(text.end[-2])) return false;

    *key = (text_span){text.end - 2, text.end - 2};
    while (key->start > text.start && !is_quote(key->start[-1])) key->start--;
    return key->start - text.start >= 2 && key->start[-2] == '[';
}

// Whether `text`, which is all of a line before an `=`, ends in `name` or `["name"]`.
static bool find_key(text_span text, text_span *key) {
    while (text.end > text.start && is_space(text.end[-1])) text.end--;

    *key = (text_span){text.end, text.end};
    while (key->start > text.start && is_in_name(key->start[-1])) key->start--;
    return key->start < key->end || find_quoted_key(text, key);
}

static void add_key_line(lua_State *L, text_span key, lua_Integer number) {
    MARK_STACK(L);
    push_span(L, key);
    if (lua_rawget(L, RESULT) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 1, 0);
        push_span(L, key);
        lua_pushvalue(L, -2); // Stack: list, key, list
        lua_rawset(L, RESULT);
    }

    lua_pushinteger(L, number);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
}

// find_key_lines(text) gives, for each name that stands before a single `=`, the lines where it does, in
// order.
static int native_find_key_lines(lua_State *L) {
    text_span rest = begin_native(L);
    text_span line;
    for (lua_Integer number = 1; take_line(&rest, &line); number++) {
        for (const char *at = line.start; at < line.end; at++) {
            bool is_assignment = at[0] == '=' && at[1] != '=';
            text_span key;
            if (is_assignment && find_key((text_span){line.start, at}, &key)) add_key_line(L, key, number);
        }
    }
    return 1;
}

void source_text_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {
        {"split_lines", native_split_lines}, {"find_key_lines", native_find_key_lines}, {0}};
    luaL_setfuncs(L, natives, 0);
}
