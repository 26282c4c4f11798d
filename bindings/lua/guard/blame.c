// Finds the script's file and line that an error belongs to.
#include "lua/guard/blame.h"

#include "lua/guard/guard.h"

#include <string.h>

enum { MOST_FRAMES_SEARCHED = 100 };

bool blame_find_frame(lua_State *thread, lua_Debug *frame) {
    for (int level = 0; level < MOST_FRAMES_SEARCHED && lua_getstack(thread, level, frame); level++) {
        // A C function has no line, and asking for that alone is far cheaper.
        bool has_line = lua_getinfo(thread, "l", frame) && frame->currentline > 0;
        if (has_line && lua_getinfo(thread, "S", frame) && frame->source[0] == '@') return true;
    }
    return false;
}

bool blame_push_location(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    if (!blame_find_frame(thread, &frame)) return false;

    lua_pushfstring(L, "%s:%d", blame_file_of(&frame), frame.currentline);
    return true;
}

const char *blame_skip_location(const char *text) {
    // A location comes before the first line's end, and before any quotation mark.
    const char *end = text + strcspn(text, "\n\"");

    for (const char *at = text; at < end; at++) {
        if (*at != ':') continue;
        size_t digits = strspn(at + 1, "0123456789");
        const char *after = at + 1 + digits;
        if (digits > 0 && strncmp(after, ": ", 2) == 0) return after + 2;
    }
    return NULL;
}

// The text of the error value that a message handler is given. It may push that text.
static const char *text_of_error(lua_State *L) {
    enum { ERROR_VALUE = 1 };
    const char *text = lua_tostring(L, ERROR_VALUE);

    // After an overrun no more of the script may run, not even its `__tostring`.
    bool may_run_script = !text && guard_of(L)->meter.overrun == OVERRUN_NONE;
    if (may_run_script && luaL_callmeta(L, ERROR_VALUE, "__tostring")) text = lua_tostring(L, -1);

    if (text) return text;
    return lua_pushfstring(L, "the script raised a %s as its error", luaL_typename(L, ERROR_VALUE));
}

int blame_handler(lua_State *L) {
    const char *text = text_of_error(L);
    const char *after_location = blame_skip_location(text);

    // A line of Skulk's own Lua means nothing to the script's author.
    if (after_location && strncmp(text, OWN_CHUNK_NAME, strlen(OWN_CHUNK_NAME)) == 0) {
        text = after_location;
        after_location = blame_skip_location(text);
    }

    if (!after_location && blame_push_location(L, L))
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), text);
    else
        lua_pushstring(L, text);
    return 1;
}

int blame_handler_with_traceback(lua_State *L) {
    blame_handler(L);
    luaL_traceback(L, L, lua_tostring(L, -1), 1);
    return 1;
}
