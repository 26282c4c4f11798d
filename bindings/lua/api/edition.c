// Hides the names of edition 2 from programs of edition 1, and explains the errors that come of that.
#include "lua/api/edition.h"

#include "lua/common/check.h"

#include <stdio.h>
#include <string.h>

// This list never grows.
static const char *const FIRST_EDITION_METHODS[] = {
    "set_destination", "set_position", "stop",   "teleport", "face",   "distance", "can_see",
    "claim",           "release",      "send",   "emit",     "log",    "go",       "remove",
    "move_to",         "follow",       "escort", "flee",     "wander", "act",      NULL};

// The core gives their values.
static const char *const NEW_READ_ONLY_NAMES[] = {"destination",  "remaining", "link", "fault",
                                                  "current_pace", "is_flying", NULL};

// A mark is a list of these. A read-only name's has no method.
enum { MARK_NAME = 1, MARK_METHOD };

// Replaces `methods[name]` by a mark.
static void mark(lua_State *L, int methods, const char *name) {
    lua_createtable(L, MARK_METHOD, 0);
    lua_pushstring(L, name);
    lua_rawseti(L, -2, MARK_NAME);
    lua_getfield(L, methods, name);
    lua_rawseti(L, -2, MARK_METHOD);
    lua_setfield(L, methods, name);
}

void edition_mark_new_names(lua_State *L) {
    MARK_STACK(L);
    luaL_getmetatable(L, AGENT_TYPE);
    lua_getfield(L, -1, "__index");
    lua_getupvalue(L, -1, 1);
    int methods = lua_gettop(L); // Stack: metatable, index, methods

    for (lua_pushnil(L); lua_next(L, methods); lua_pop(L, 1)) {
        const char *name = lua_tostring(L, -2);
        if (!check_is_among(name, FIRST_EDITION_METHODS)) mark(L, methods, name);
    }
    for (const char *const *name = NEW_READ_ONLY_NAMES; *name; name++) mark(L, methods, *name);

    lua_pop(L, 3);
    ASSERT_PUSHED(L, 0);
}

bool edition_has_new_names(const agent_handle *agent) {
    const bridge *bridge = agent->bridge;
    if (bridge_is_for_scripts(bridge)) return skulk_engine_edition(bridge->world) >= 2;

    // On a world that has been closed, a method can at least say so.
    if (!bridge->world) return bridge->edition >= 2;
    return skulk_agent_edition(bridge->world, agent->id) >= 2;
}

void edition_resolve_mark(lua_State *L, const agent_handle *agent) {
    if (edition_has_new_names(agent)) {
        lua_rawgeti(L, -1, MARK_METHOD);
    } else {
        // The mark keeps the text alive.
        lua_rawgeti(L, -1, MARK_NAME);
        agent->bridge->hidden_name = lua_tostring(L, -1);
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    lua_remove(L, -2);
}

// Lua's errors about a nil name the field or method that gave it, if they know that.
static bool may_be_about(const char *first_line, const char *name) {
    if (!strstr(first_line, " nil")) return false;

    bool names_source =
        strstr(first_line, "(field '") || strstr(first_line, "(method '") || strstr(first_line, "(global '");
    return !names_source || strstr(first_line, name);
}

const char *edition_explain_error(const bridge *bridge, const char *message, char *out, size_t size) {
    const char *name = bridge->hidden_name;
    if (!name) return message;

    int line_length = (int)strcspn(message, "\n");
    snprintf(out, size, "%.*s", line_length, message);
    if (!may_be_about(out, name)) return message;

    snprintf(out, size, "%.*s; \"%s\" is new in edition 2: add `edition = 2` to the world or the behaviour%s",
             line_length, message, name, message + line_length);
    return out;
}
