// The four string functions that take a pattern, on top of matcher.c. They behave as Lua's own do.
#include "lua/guard/patterns.h"

#include "lua/guard/matcher.h"

#include <string.h>

// Their arguments. All start with the text and the pattern.
enum { TEXT = 1, PATTERN = 2 };
enum { INIT = 3, IS_PLAIN = 4 };
enum { REPLACEMENT = 3, MOST_REPLACEMENTS = 4 };

// What `gsub` charges for reading a replacement string, and for asking a table or a function.
enum { TEMPLATE_BYTES_PER_WORK = 4, LOOKUP_WORK = 8 };

// Charges what is left, and gives `result_count`, to end a lua_CFunction.
static int finish(matcher *matcher, int result_count) {
    matcher_finish(matcher);
    return result_count;
}

// Takes a leading `^` off the pattern, and gives whether there was one.
static bool take_anchor(matcher *matcher) {
    bool is_anchored = matcher->pattern < matcher->pattern_end && *matcher->pattern == '^';
    if (is_anchored) matcher->pattern++;
    return is_anchored;
}

// `start` and `end` bound the whole match, which a pattern without captures has as its first.
static void push_capture(matcher *matcher, int index, const char *start, const char *end) {
    lua_State *L = matcher->L;
    if (index >= matcher->capture_count) {
        if (index > 0) luaL_error(L, "invalid capture index %%%d in replacement string", index + 1);
        lua_pushlstring(L, start, (size_t)(end - start));
        return;
    }

    capture capture = matcher->captures[index];
    if (capture.length == CAPTURE_OPEN) luaL_error(L, "unfinished capture");
    if (capture.length == CAPTURE_POSITION)
        lua_pushinteger(L, capture.start - matcher->text + 1);
    else
        lua_pushlstring(L, capture.start, (size_t)capture.length);
}

// Gives how many it has pushed. `start` is NULL where the whole match is not wanted.
static int push_captures(matcher *matcher, const char *start, const char *end) {
    int count = matcher->capture_count == 0 && start ? 1 : matcher->capture_count;
    luaL_checkstack(matcher->L, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(matcher, i, start, end);
    return count;
}

// The offset, from 0, that the argument `init` names. Past the end of the text, it is the length plus one.
static ptrdiff_t read_init(const matcher *matcher) {
    lua_Integer init = luaL_optinteger(matcher->L, INIT, 1);
    ptrdiff_t length = matcher->text_end - matcher->text;

    if (init == 0 || init < -length) return 0;
    if (init < 0) return length + (ptrdiff_t)init;
    if (init > length + 1) return length + 1;
    return (ptrdiff_t)init - 1;
}

static bool has_magic_characters(const matcher *matcher) {
    for (const char *at = matcher->pattern; at < matcher->pattern_end; at++)
        if (*at && strchr("^$*+?.([%-", *at)) return true;
    return false;
}

// `find` and `match` differ in their results, and in that `find` can search for plain text.
static int search(lua_State *L, bool is_find) {
    matcher matcher;
    matcher_init(&matcher, L, TEXT, PATTERN);
    matcher_count_work(&matcher, (size_t)(matcher.pattern_end - matcher.pattern) / PATTERN_BYTES_PER_WORK);

    bool is_plain = false;
    if (is_find) is_plain = lua_toboolean(L, IS_PLAIN) || !has_magic_characters(&matcher);
    bool is_anchored = !is_plain && take_anchor(&matcher);

    ptrdiff_t length = matcher.text_end - matcher.text;
    for (ptrdiff_t offset = read_init(&matcher); offset <= length; offset++) {
        const char *start = matcher.text + offset;
        const char *end = is_plain ? matcher_match_plain(&matcher, start) : matcher_match(&matcher, start);
        if (!end && is_anchored) break;
        if (!end) continue;

        if (!is_find) return finish(&matcher, push_captures(&matcher, start, end));
        lua_pushinteger(L, offset + 1);
        lua_pushinteger(L, end - matcher.text);
        return finish(&matcher, 2 + push_captures(&matcher, NULL, NULL));
    }

    lua_pushnil(L);
    return finish(&matcher, 1);
}

static int string_find(lua_State *L) { return search(L, true); }

static int string_match(lua_State *L) { return search(L, false); }

// The upvalues of the iterator that `gmatch` gives. The last two are offsets in the text.
enum { TEXT_UPVALUE = 1, PATTERN_UPVALUE, NEXT_START_UPVALUE, LAST_END_UPVALUE };

int patterns_next_match(lua_State *L) {
    matcher matcher;
    matcher_init(&matcher, L, lua_upvalueindex(TEXT_UPVALUE), lua_upvalueindex(PATTERN_UPVALUE));
    lua_Integer first = lua_tointeger(L, lua_upvalueindex(NEXT_START_UPVALUE));
    lua_Integer last_end = lua_tointeger(L, lua_upvalueindex(LAST_END_UPVALUE));

    for (lua_Integer offset = first; offset <= matcher.text_end - matcher.text; offset++) {
        const char *start = matcher.text + offset;
        const char *end = matcher_match(&matcher, start);
        // An empty match just after the last one does not count.
        if (!end || end - matcher.text == last_end) continue;

        lua_pushinteger(L, end - matcher.text);
        lua_copy(L, -1, lua_upvalueindex(NEXT_START_UPVALUE));
        lua_replace(L, lua_upvalueindex(LAST_END_UPVALUE));
        return finish(&matcher, push_captures(&matcher, start, end));
    }
    return finish(&matcher, 0);
}

static int string_gmatch(lua_State *L) {
    matcher matcher;
    matcher_init(&matcher, L, TEXT, PATTERN);
    ptrdiff_t offset = read_init(&matcher);

    lua_settop(L, PATTERN);
    lua_pushinteger(L, offset);
    lua_pushinteger(L, -1); // No match has ended yet.
    ASSERT(lua_gettop(L) == LAST_END_UPVALUE);
    lua_pushcclosure(L, patterns_next_match, LAST_END_UPVALUE);
    return 1;
}

// Adds the replacement string, with the match in place of `%0` and its captures in place of `%1` to `%9`.
static void add_template(matcher *matcher, luaL_Buffer *result, const char *start, const char *end) {
    size_t length;
    const char *template = lua_tolstring(matcher->L, REPLACEMENT, &length);
    matcher_count_work(matcher, length / TEMPLATE_BYTES_PER_WORK);

    for (size_t i = 0; i < length; i++) {
        if (template[i] != '%') {
            luaL_addchar(result, template[i]);
            continue;
        }

        // After a `%` at the very end, this reads the zero that ends every Lua string.
        char escaped = template[++i];
        if (escaped == '%') {
            luaL_addchar(result, '%');
        } else if (escaped == '0') {
            luaL_addlstring(result, start, (size_t)(end - start));
        } else if (escaped >= '1' && escaped <= '9') {
            push_capture(matcher, escaped - '1', start, end);
            luaL_addvalue(result);
        } else {
            luaL_error(matcher->L, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_replacement(matcher *matcher, luaL_Buffer *result, const char *start, const char *end) {
    lua_State *L = matcher->L;
    if (lua_isstring(L, REPLACEMENT)) {
        add_template(matcher, result, start, end);
        return;
    }

    // Push what the table or the function gives for this match.
    matcher_count_work(matcher, LOOKUP_WORK);
    if (lua_istable(L, REPLACEMENT)) {
        push_capture(matcher, 0, start, end);
        lua_gettable(L, REPLACEMENT);
    } else {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(matcher, start, end), 1);
    }

    if (lua_isstring(L, -1)) {
        luaL_addvalue(result);
        return;
    }

    // False or nil keeps the match as it is.
    if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    lua_pop(L, 1);
    luaL_addlstring(result, start, (size_t)(end - start));
}

static int string_gsub(lua_State *L) {
    matcher matcher;
    matcher_init(&matcher, L, TEXT, PATTERN);
    bool is_lookup = lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT);
    luaL_argexpected(L, is_lookup || lua_isstring(L, REPLACEMENT), REPLACEMENT, "string/function/table");
    lua_Integer most = luaL_optinteger(L, MOST_REPLACEMENTS, LUA_MAXINTEGER);
    bool is_anchored = take_anchor(&matcher);

    luaL_Buffer result;
    luaL_buffinit(L, &result);
    const char *at = matcher.text;
    const char *last_end = NULL;
    lua_Integer count = 0;

    while (count < most) {
        const char *end = matcher_match(&matcher, at);
        // An empty match just after the last one does not count.
        if (end && end != last_end) {
            add_replacement(&matcher, &result, at, end);
            at = last_end = end;
            count++;
        } else if (at < matcher.text_end) {
            luaL_addchar(&result, *at++);
        } else {
            break;
        }
        if (is_anchored) break;
    }

    luaL_addlstring(&result, at, (size_t)(matcher.text_end - at));
    luaL_pushresult(&result);
    lua_pushinteger(L, count);
    return finish(&matcher, 2);
}

void patterns_add_functions(lua_State *L) {
    static const luaL_Reg functions[] = {{"find", string_find},
                                         {"match", string_match},
                                         {"gmatch", string_gmatch},
                                         {"gsub", string_gsub},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
