// Carries a call from the scripts' state to a function in the scene's state, and its results back.
#include "lua/scene/host_functions.h"

#include "lua/api/convert.h"
#include "lua/common/check.h"

#include <skulk/extend.h>

// The `user` of one function. Both it and the function are in the scene's table of anchors.
typedef struct scene_function {
    skulk_scene *scene;
    lua_Integer key; // The function's key in that table.
} scene_function;

// Hands the values above `anchors` to `call` as its results.
static void give_results(lua_State *L, bridge *bridge, int anchors, skulk_host_call *call) {
    int count = lua_gettop(L) - anchors;
    if (count == 0) return;

    luaL_checkstack(L, count + LUA_MINSTACK, "too many results");
    skulk_value *results = lua_newuserdatauv(L, (size_t)count * sizeof *results, 0);
    for (int i = 0; i < count; i++) results[i] = convert_plain(L, bridge, anchors + 1 + i, "its result");

    // The results point into the originals, the array and the anchor of each, which must all outlast this
    // call. They move from the stack into one list, which stays until the next call replaces it.
    int kept_count = lua_gettop(L) - anchors;
    int list = anchors + 1;
    lua_createtable(L, kept_count, 0);
    lua_insert(L, list);
    for (int i = kept_count; i > 0; i--) lua_rawseti(L, list, i);
    ASSERT(lua_gettop(L) == list);
    lua_setfield(L, anchors, "results");

    call->result = results[0];
    call->more = results + 1;
    call->more_count = (size_t)count - 1;
}

static int run_function(lua_State *L) {
    skulk_host_call *call = lua_touserdata(L, CONTEXT_INDEX);
    const scene_function *function = call->user;
    bridge *bridge = function->scene->bridge;
    int anchors = scene_push_anchors(L, function->scene);

    luaL_checkstack(L, (int)call->count + LUA_MINSTACK, "too many arguments");
    lua_rawgeti(L, anchors, function->key);
    for (size_t i = 0; i < call->count; i++) convert_push(L, bridge, &call->arguments[i]);
    lua_call(L, (int)call->count, LUA_MULTRET);

    give_results(L, bridge, anchors, call);
    return 0;
}

static void call_function(skulk_host_call *call) {
    const scene_function *function = call->user;
    skulk_scene *scene = function->scene;
    if (scene_call(scene, run_function, call, &scene->host_error) != SKULK_OK)
        call->error = scene->host_error.message;
}

// Gives the scripts each function in the table on top: as methods of `type` or, if that is NULL, in
// `skulk.host`. `what` names the table in messages.
static void add_functions(lua_State *L, skulk_scene *scene, int anchors, const char *type, const char *what) {
    MARK_STACK(L);
    int functions = lua_gettop(L);
    const char *what_name = lua_pushfstring(L, "a name in \"%s\"", what);

    for (lua_pushnil(L); lua_next(L, functions);) { // Stack: name, function
        const char *name = check_text(L, -2, what_name);
        if (!lua_isfunction(L, -1))
            luaL_error(L, "%s.%s is %s; expected a function", what, name, check_describe(L, -1));
        stack_append(L, anchors);

        scene_function *function = lua_newuserdatauv(L, sizeof *function, 0);
        *function = (scene_function){scene, (lua_Integer)lua_rawlen(L, anchors)};
        stack_append(L, anchors);

        skulk_status status =
            type ? skulk_scripts_add_method(scene->scripts, type, name, call_function, function)
                 : skulk_scripts_add_function(scene->scripts, name, call_function, function);
        scene_try(L, scene, status, NULL);
    }
    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
}

// The table of types is on top.
static void add_types(lua_State *L, skulk_scene *scene, int anchors) {
    int types = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, types); lua_pop(L, 2)) { // Stack: type, methods
        const char *type = check_text(L, -2, "a name in \"types\"");
        const char *what = lua_pushfstring(L, "types.%s", type);
        lua_insert(L, -2);
        if (!lua_istable(L, -1))
            luaL_error(L, "%s is %s; expected a table of methods", what, check_describe(L, -1));

        scene_try(L, scene, skulk_scripts_add_type(scene->scripts, type), NULL);
        add_functions(L, scene, anchors, type, what);
    }
}

void scene_add_host_functions(lua_State *L, skulk_scene *scene, int table) {
    int anchors = scene_push_anchors(L, scene);
    if (check_push_option(L, table, "host", LUA_TTABLE)) add_functions(L, scene, anchors, NULL, "host");
    if (check_push_option(L, table, "types", LUA_TTABLE)) add_types(L, scene, anchors);
    lua_settop(L, anchors - 1);
}
