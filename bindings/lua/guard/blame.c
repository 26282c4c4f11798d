// Finds the script's file and line that an error belongs to.
#include "lua/guard/sandbox.h"

#include <string.h>

bool sandbox_find_where(lua_State *thread, lua_Debug *frame) {
    for (int level = 0; level < 100 && lua_getstack(thread, level, frame); level++)
        if (lua_getinfo(thread, "Sl", frame) && frame->source[0] == '@' && frame->currentline > 0)
            return true;
    return false;
}

bool sandbox_push_where(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    if (!sandbox_find_where(thread, &frame)) return false;
    lua_pushfstring(L, "%s:%d", frame.source + 1, frame.currentline);
    return true;
}

const char *sandbox_skip_position(const char *text) {
    for (const char *at = text; *at && *at != '\n' && *at != '"'; at++) {
        size_t digits = *at == ':' ? strspn(at + 1, "0123456789") : 0;
        if (digits > 0 && at[1 + digits] == ':' && at[2 + digits] == ' ') return at + 3 + digits;
    }
    return NULL;
}

int sandbox_blame(lua_State *L) {
    meter *account = &sandbox_of(L)->meter;
    const char *text = lua_tostring(L, 1);
    if (!text && account->overrun == OVERRUN_NONE && luaL_callmeta(L, 1, "__tostring"))
        text = lua_tostring(L, -1);
    if (!text) text = lua_pushfstring(L, "the script raised a %s as its error", luaL_typename(L, 1));
    const char *rest = sandbox_skip_position(text);
    // A line of our own Lua means nothing to the script's author.
    if (rest && strncmp(text, "[skulk]", 7) == 0) {
        text = rest;
        rest = sandbox_skip_position(text);
    }
    if (!rest && sandbox_push_where(L, L))
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), text);
    else
        lua_pushstring(L, text);
    return 1;
}

int sandbox_blame_with_traceback(lua_State *L) {
    sandbox_blame(L);
    luaL_traceback(L, L, lua_tostring(L, -1), 1);
    return 1;
}
