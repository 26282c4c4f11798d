// `find`, `match`, `gmatch` and `gsub`, by section 6.4.1 of the Lua 5.4 manual. Lua's own can backtrack for
// hours without a single instruction for the hook to count; these put every try on the meter. Classes are
// ASCII.
#include "lua/guard/library.h"

#include <string.h>

enum { MOST_CAPTURES = 32, MOST_DEPTH = 200, TRIES_PER_CHARGE = 1024 };
enum { UNFINISHED = -1, POSITION = -2 };

typedef struct capture {
    const char *start;
    ptrdiff_t length;
} capture;

typedef struct matcher {
    lua_State *L;
    const char *text, *text_end, *pattern, *pattern_end;
    size_t tries;
    int depth, capture_count;
    capture captures[MOST_CAPTURES];
} matcher;

// One character of the text, as the pattern spells it: a letter, `.`, `%x` or a set.
typedef struct item {
    const char *start, *end;
} item;

static const char *match_rest(matcher *m, const char *at, const char *pattern);

static void count_tries(matcher *m, size_t tries) {
    m->tries += tries;
    if (m->tries < TRIES_PER_CHARGE) return;
    sandbox_charge(m->L, m->tries);
    m->tries = 0;
}

static bool between(int c, int low, int high) { return c >= low && c <= high; }

static bool in_class(int c, int name) {
    bool letter = between(c | 32, 'a', 'z'), digit = between(c, '0', '9'), visible = between(c, 33, 126),
         holds;
    switch (between(name, 'A', 'Z') ? name | 32 : name) {
    case 'a': holds = letter; break;
    case 'c': holds = c < 32 || c == 127; break;
    case 'd': holds = digit; break;
    case 'g': holds = visible; break;
    case 'l': holds = between(c, 'a', 'z'); break;
    case 'p': holds = visible && !letter && !digit; break;
    case 's': holds = c == ' ' || between(c, '\t', '\r'); break;
    case 'u': holds = between(c, 'A', 'Z'); break;
    case 'w': holds = letter || digit; break;
    case 'x': holds = digit || between(c | 32, 'a', 'f'); break;
    default: return c == name;
    }
    return holds != between(name, 'A', 'Z');
}

static bool in_set(int c, item set) {
    const unsigned char *at = (const unsigned char *)set.start + 1,
                        *close = (const unsigned char *)set.end - 1;
    bool inverted = *at == '^', found = false;
    for (at += inverted; at < close && !found; at++) {
        if (*at == '%') {
            found = in_class(c, *++at);
        } else if (at[1] == '-' && at + 2 < close) {
            found = between(c, at[0], at[2]);
            at += 2;
        } else {
            found = c == *at;
        }
    }
    return found != inverted;
}

static item read_item(matcher *m, const char *start) {
    const char *at = start + 1, *end = m->pattern_end;
    if (*start == '%' && at++ == end) luaL_error(m->L, "malformed pattern (ends with '%%')");
    if (*start != '[') return (item){start, at};
    if (at < end && *at == '^') at++;
    // The first member may be a `]`.
    for (const char *first = at; at >= end || *at != ']' || at == first; at += *at == '%' ? 2 : 1)
        if (at >= end) luaL_error(m->L, "malformed pattern (missing ']')");
    count_tries(m, (size_t)(at - start) / 8);
    return (item){start, at + 1};
}

static bool item_fits(matcher *m, item one, const char *at) {
    count_tries(m, 1 + (size_t)(one.end - one.start) / 8);
    if (at == m->text_end) return false;
    int c = (unsigned char)*at;
    if (*one.start == '%') return in_class(c, (unsigned char)one.start[1]);
    return *one.start == '[' ? in_set(c, one) : *one.start == '.' || *one.start == *at;
}

// Tries the counts of `one` that `mark` allows, in its order, until the rest of the pattern matches too.
static const char *match_repeat(matcher *m, const char *at, item one, char mark) {
    const char *rest = one.end + 1, *found;
    if (mark == '-') {
        while (!(found = match_rest(m, at, rest)) && item_fits(m, one, at)) at++;
        return found;
    }
    ptrdiff_t count = 0, fewest = mark == '+';
    while ((mark != '?' || count == 0) && item_fits(m, one, at + count)) count++;
    for (; count >= fewest; count--)
        if ((found = match_rest(m, at + count, rest))) return found;
    return NULL;
}

static const char *open_capture(matcher *m, const char *at, const char *pattern) {
    bool is_position = pattern < m->pattern_end && *pattern == ')';
    if (m->capture_count == MOST_CAPTURES) luaL_error(m->L, "too many captures");
    m->captures[m->capture_count++] = (capture){at, is_position ? POSITION : UNFINISHED};
    const char *found = match_rest(m, at, pattern + is_position);
    if (!found) m->capture_count--;
    return found;
}

static const char *close_capture(matcher *m, const char *at, const char *pattern) {
    int index = m->capture_count - 1;
    while (index >= 0 && m->captures[index].length != UNFINISHED) index--;
    if (index < 0) {
        luaL_error(m->L, "invalid pattern capture");
        return NULL;
    }
    m->captures[index].length = at - m->captures[index].start;
    const char *found = match_rest(m, at, pattern);
    if (!found) m->captures[index].length = UNFINISHED;
    return found;
}

static const char *match_pair(matcher *m, const char *at, const char *marks) {
    if (m->pattern_end - marks < 2) luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
    if (at == m->text_end || *at != marks[0]) return NULL;
    for (size_t open = 1; ++at < m->text_end; count_tries(m, 1)) {
        if (*at != marks[1])
            open += *at == marks[0];
        else if (--open == 0)
            return at + 1;
    }
    return NULL;
}

static const char *match_again(matcher *m, const char *at, int index) {
    if (index < 0 || index >= m->capture_count || m->captures[index].length == UNFINISHED) {
        luaL_error(m->L, "invalid capture index %%%d in pattern", index + 1);
        return NULL;
    }
    capture earlier = m->captures[index];
    if (earlier.length < 0 || earlier.length > m->text_end - at) return NULL;
    count_tries(m, (size_t)earlier.length / BYTES_PER_WORK);
    return memcmp(earlier.start, at, (size_t)earlier.length) == 0 ? at + earlier.length : NULL;
}

// `%b`, `%f` or `%1`, which leave no choice. Moves `*pattern` past it, and gives where the text goes on.
static const char *match_escape(matcher *m, const char *at, const char **pattern) {
    char kind = (*pattern)[1];
    const char *argument = *pattern += 2;
    if (kind == 'b') {
        at = match_pair(m, at, argument);
        *pattern += 2;
        return at;
    }
    if (kind != 'f') return match_again(m, at, kind - '1');
    if (argument == m->pattern_end || *argument != '[')
        luaL_error(m->L, "missing '[' after '%%f' in pattern");
    item set = read_item(m, argument);
    *pattern = set.end;
    int before = at == m->text ? 0 : (unsigned char)at[-1], here = at == m->text_end ? 0 : (unsigned char)*at;
    return !in_set(before, set) && in_set(here, set) ? at : NULL;
}

static const char *match_items(matcher *m, const char *at, const char *pattern) {
    const char *end = m->pattern_end;
    while (at && pattern < end) {
        count_tries(m, 1);
        if (*pattern == '(') return open_capture(m, at, pattern + 1);
        if (*pattern == ')') return close_capture(m, at, pattern + 1);
        if (*pattern == '$' && pattern + 1 == end) return at == m->text_end ? at : NULL;
        if (*pattern == '%' && pattern + 1 < end &&
            (pattern[1] == 'b' || pattern[1] == 'f' || between(pattern[1], '0', '9'))) {
            at = match_escape(m, at, &pattern);
            continue;
        }
        item one = read_item(m, pattern);
        bool repeats = one.end < end && *one.end && strchr("*+-?", *one.end), fits = item_fits(m, one, at);
        if (repeats && fits) return match_repeat(m, at, one, *one.end);
        if (!fits && (!repeats || *one.end == '+')) return NULL;
        at += fits;
        pattern = one.end + repeats;
    }
    return at;
}

static const char *match_rest(matcher *m, const char *at, const char *pattern) {
    if (++m->depth > MOST_DEPTH) luaL_error(m->L, "pattern too complex");
    at = match_items(m, at, pattern);
    m->depth--;
    return at;
}

static const char *match_at(matcher *m, const char *at) {
    m->capture_count = m->depth = 0;
    count_tries(m, 1);
    return match_rest(m, at, m->pattern);
}

static void begin(matcher *m, lua_State *L, int text, int pattern) {
    size_t text_length, pattern_length;
    m->L = L;
    m->text = luaL_checklstring(L, text, &text_length);
    m->pattern = luaL_checklstring(L, pattern, &pattern_length);
    m->text_end = m->text + text_length;
    m->pattern_end = m->pattern + pattern_length;
    m->tries = 0;
}

static int finish(matcher *m, int results) {
    sandbox_charge(m->L, m->tries);
    return results;
}

static bool take_anchor(matcher *m) {
    bool anchored = m->pattern < m->pattern_end && *m->pattern == '^';
    m->pattern += anchored;
    return anchored;
}

// A pattern without captures has the whole match as its first.
static void push_capture(matcher *m, int index, const char *start, const char *end) {
    if (index >= m->capture_count) {
        if (index > 0) luaL_error(m->L, "invalid capture index %%%d in replacement string", index + 1);
        lua_pushlstring(m->L, start, (size_t)(end - start));
        return;
    }
    capture one = m->captures[index];
    if (one.length == UNFINISHED) luaL_error(m->L, "unfinished capture");
    if (one.length == POSITION)
        lua_pushinteger(m->L, one.start - m->text + 1);
    else
        lua_pushlstring(m->L, one.start, (size_t)one.length);
}

// `start` is NULL where the whole match is not wanted.
static int push_captures(matcher *m, const char *start, const char *end) {
    int count = m->capture_count == 0 && start ? 1 : m->capture_count;
    luaL_checkstack(m->L, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(m, i, start, end);
    return count;
}

// The offset that the argument `init` names; past the end, one more than the length.
static ptrdiff_t read_init(const matcher *m, int argument) {
    lua_Integer init = luaL_optinteger(m->L, argument, 1), length = m->text_end - m->text;
    if (init < 0) return (ptrdiff_t)(init < -length ? 0 : length + init);
    return (ptrdiff_t)(init == 0 ? 0 : init > length + 1 ? length + 1 : init - 1);
}

static const char *match_plain(matcher *m, const char *at) {
    ptrdiff_t length = m->pattern_end - m->pattern;
    if (length > m->text_end - at) return NULL;
    bool may_fit = length == 0 || *at == *m->pattern;
    count_tries(m, may_fit ? 1 + (size_t)length / BYTES_PER_WORK : (uintptr_t)(at - m->text) % 8 == 0);
    return may_fit && memcmp(at, m->pattern, (size_t)length) == 0 ? at + length : NULL;
}

static bool has_magic(const matcher *m) {
    for (const char *at = m->pattern; at < m->pattern_end; at++)
        if (*at && strchr("^$*+?.([%-", *at)) return true;
    return false;
}

static int search(lua_State *L, bool is_find) {
    matcher m;
    begin(&m, L, 1, 2);
    count_tries(&m, (size_t)(m.pattern_end - m.pattern) / 8);
    bool plain = is_find && (lua_toboolean(L, 4) || !has_magic(&m)), anchored = !plain && take_anchor(&m);
    m.capture_count = 0;
    for (ptrdiff_t offset = read_init(&m, 3); offset <= m.text_end - m.text; offset++) {
        const char *start = m.text + offset, *end = plain ? match_plain(&m, start) : match_at(&m, start);
        if (end && !is_find) return finish(&m, push_captures(&m, start, end));
        if (end) {
            lua_pushinteger(L, offset + 1);
            lua_pushinteger(L, end - m.text);
            return finish(&m, 2 + push_captures(&m, NULL, NULL));
        }
        if (anchored) break;
    }
    lua_pushnil(L);
    return finish(&m, 1);
}

static int string_find(lua_State *L) { return search(L, true); }
static int string_match(lua_State *L) { return search(L, false); }

// Its upvalues are the text, the pattern, the offset to go on from, and where the last match ended.
static int next_match(lua_State *L) {
    matcher m;
    begin(&m, L, lua_upvalueindex(1), lua_upvalueindex(2));
    lua_Integer last_end = lua_tointeger(L, lua_upvalueindex(4));
    for (lua_Integer offset = lua_tointeger(L, lua_upvalueindex(3)); offset <= m.text_end - m.text;
         offset++) {
        const char *end = match_at(&m, m.text + offset);
        if (!end || end - m.text == last_end) continue;
        lua_pushinteger(L, end - m.text);
        lua_copy(L, -1, lua_upvalueindex(3));
        lua_replace(L, lua_upvalueindex(4));
        return finish(&m, push_captures(&m, m.text + offset, end));
    }
    return finish(&m, 0);
}

static int string_gmatch(lua_State *L) {
    matcher m;
    begin(&m, L, 1, 2);
    ptrdiff_t offset = read_init(&m, 3);
    lua_settop(L, 2);
    lua_pushinteger(L, offset);
    lua_pushinteger(L, -1);
    lua_pushcclosure(L, next_match, 4);
    return 1;
}

static void add_template(matcher *m, luaL_Buffer *out, const char *start, const char *end) {
    size_t length;
    const char *at = lua_tolstring(m->L, 3, &length), *stop = at + length;
    count_tries(m, length / 4);
    for (; at < stop; at++) {
        if (*at != '%' || *++at == '%') {
            luaL_addchar(out, *at);
        } else if (*at == '0') {
            luaL_addlstring(out, start, (size_t)(end - start));
        } else if (between(*at, '1', '9')) {
            push_capture(m, *at - '1', start, end);
            luaL_addvalue(out);
        } else {
            luaL_error(m->L, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_replacement(matcher *m, luaL_Buffer *out, const char *start, const char *end) {
    lua_State *L = m->L;
    if (lua_isstring(L, 3)) {
        add_template(m, out, start, end);
        return;
    }
    count_tries(m, 8);
    if (lua_istable(L, 3)) {
        push_capture(m, 0, start, end);
        lua_gettable(L, 3);
    } else {
        lua_pushvalue(L, 3);
        lua_call(L, push_captures(m, start, end), 1);
    }
    if (lua_isstring(L, -1)) {
        luaL_addvalue(out);
        return;
    }
    if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    lua_pop(L, 1);
    luaL_addlstring(out, start, (size_t)(end - start));
}

static int string_gsub(lua_State *L) {
    matcher m;
    begin(&m, L, 1, 2);
    luaL_argexpected(L, lua_isstring(L, 3) || lua_istable(L, 3) || lua_isfunction(L, 3), 3,
                     "string/function/table");
    lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
    bool anchored = take_anchor(&m);
    const char *at = m.text, *last_end = NULL;
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (bool more = true; more && count < most; more = more && !anchored) {
        const char *end = match_at(&m, at);
        if (end && end != last_end) {
            add_replacement(&m, &out, at, end);
            at = last_end = end;
            count++;
        } else if ((more = at < m.text_end)) {
            luaL_addchar(&out, *at++);
        }
    }
    luaL_addlstring(&out, at, (size_t)(m.text_end - at));
    luaL_pushresult(&out);
    lua_pushinteger(L, count);
    return finish(&m, 2);
}

void library_add_patterns(lua_State *L) {
    static const luaL_Reg functions[] = {{"find", string_find},
                                         {"match", string_match},
                                         {"gmatch", string_gmatch},
                                         {"gsub", string_gsub},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
