// Stands in for the folder keep/ in a build with the system's Lua.
#include "lua/engine/scripts.h"

#ifndef SKULK_OWN_LUA

static int native_begin_census(lua_State *L) {
    (void)L;
    return 0;
}

void keeping_add_natives(lua_State *L) {
    lua_pushcfunction(L, native_begin_census);
    lua_setfield(L, -2, "begin_census");
}

skulk_status keeping_open(skulk_scripts *scripts, skulk_error *error) {
    (void)scripts;
    (void)error;
    return SKULK_OK;
}

void keeping_attach(skulk_scripts *scripts) { (void)scripts; }

bool skulk_scripts_keeps_tracks(const skulk_scripts *scripts) {
    (void)scripts;
    return false;
}

void keeping_explain_restarts(skulk_scripts *scripts) {
    if (!scripts->keeping.is_on) return;
    scripts->keeping = (keeping_state){0};
    skulk_engine_report(
        scripts->world, SKULK_EVENT_LOG,
        "tracks restart, since keep_tracks needs Skulk's own Lua and this build uses the system's; "
        "run `make deps`, and build again");
}

#endif
