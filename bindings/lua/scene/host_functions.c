// A scene's `host` functions. They run in the table's own state, so their arguments and results are copies.
#include "lua/api/convert.h"
#include "lua/scene/scene.h"

typedef struct host_entry {
    skulk_scene *scene;
    lua_Integer index; // Of the function, in the kept table.
} host_entry;

static int run_host_function(lua_State *L) {
    skulk_host_call *call = lua_touserdata(L, 1);
    const host_entry *entry = call->user;
    bridge *side = entry->scene->side;
    int kept = scene_push_kept(L, entry->scene);
    luaL_checkstack(L, (int)call->count + LUA_MINSTACK, "too many arguments");
    lua_rawgeti(L, kept, entry->index);
    for (size_t i = 0; i < call->count; i++) convert_push(L, side, &call->arguments[i]);
    lua_call(L, (int)call->count, LUA_MULTRET);
    int count = lua_gettop(L) - kept;
    if (count == 0) return 0;
    luaL_checkstack(L, count + LUA_MINSTACK, "too many results");
    skulk_value *results = lua_newuserdatauv(L, (size_t)count * sizeof *results, 0);
    for (int i = 0; i < count; i++) results[i] = convert_plain(L, side, kept + 1 + i, "its result");
    // All that the results point to is on the stack, and must outlast this call.
    lua_createtable(L, 2 * count + 1, 0);
    lua_insert(L, kept + 1);
    for (int i = 2 * count + 1; i > 0; i--) lua_rawseti(L, kept + 1, i);
    lua_setfield(L, kept, "results");
    call->result = results[0];
    call->more = results + 1;
    call->more_count = (size_t)count - 1;
    return 0;
}

static void call_host_function(skulk_host_call *call) {
    skulk_scene *scene = ((const host_entry *)call->user)->scene;
    if (scene_call(scene, run_host_function, call, &scene->host_failure) != SKULK_OK)
        call->error = scene->host_failure.message;
}

void scene_add_host_functions(lua_State *L, skulk_scene *scene, int table, int kept) {
    if (!check_push_option(L, table, "host", LUA_TTABLE)) return;
    int functions = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, functions);) {
        const char *name = check_text(L, -2, "a name in \"host\"");
        if (!lua_isfunction(L, -1))
            luaL_error(L, "host.%s is %s; expected a function", name, check_describe(L, -1));
        lua_Integer index = (lua_Integer)lua_rawlen(L, kept) + 1;
        lua_rawseti(L, kept, index);
        host_entry *entry = lua_newuserdatauv(L, sizeof *entry, 0);
        *entry = (host_entry){scene, index};
        lua_rawseti(L, kept, index + 1);
        scene_try(L, scene, skulk_scripts_add_function(scene->scripts, name, call_host_function, entry),
                  NULL);
    }
}
