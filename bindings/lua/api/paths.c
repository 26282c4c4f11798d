// Reads the arguments of a query for a path, and makes the table of its answer.
#include "lua/api/paths.h"

#include "lua/api/convert.h"
#include "lua/api/handles.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

#include <skulk/obstacles.h>

path_arguments paths_read_arguments(lua_State *L, bridge *bridge) {
    enum { FROM = 2, TO, OPTIONS };
    path_arguments arguments;
    arguments.from = vector_check_point(L, bridge->up, FROM, "\"from\"");
    arguments.to = vector_check_point(L, bridge->up, TO, "\"to\"");

    skulk_path_options *options = &arguments.options;
    skulk_path_options_init(options);
    if (lua_isnoneornil(L, OPTIONS)) return arguments;

    check_keys(L, OPTIONS, "the path's options", NAME_LIST("radius", "height", "costs"));
    if (check_push_option(L, OPTIONS, "radius", LUA_TNONE))
        options->radius = check_non_negative(L, -1, "\"radius\"");
    if (check_push_option(L, OPTIONS, "height", LUA_TNONE))
        options->height = check_non_negative(L, -1, "\"height\"");
    check_push_option(L, OPTIONS, "costs", LUA_TTABLE);
    options->costs = convert_plain(L, bridge, -1, "\"costs\"");
    return arguments;
}

static void push_obstacles(lua_State *L, bridge *bridge, const skulk_path *path) {
    const skulk_obstacle *obstacles;
    size_t count;
    if (skulk_path_obstacles(bridge->world, path, &obstacles, &count) != SKULK_OK) count = 0;

    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        handles_push_obstacle(L, bridge, obstacles[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void paths_push(lua_State *L, bridge *bridge, const skulk_path *path) {
    bridge->is_borrowing = true;
    lua_createtable(L, (int)path->count, 5);
    int table = lua_gettop(L);
    for (size_t i = 0; i < path->count; i++) {
        vector_push(L, bridge->up, path->points[i]);
        lua_rawseti(L, table, (lua_Integer)i + 1);
    }

    lua_pushnumber(L, path->length);
    lua_setfield(L, table, "length");
    lua_pushnumber(L, path->cost);
    lua_setfield(L, table, "cost");
    lua_pushboolean(L, path->complete);
    lua_setfield(L, table, "complete");

    lua_newtable(L);
    for (size_t i = 0; i < path->count; i++) {
        if (!path->links[i]) continue;
        lua_pushstring(L, path->links[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, table, "links");

    push_obstacles(L, bridge, path);
    lua_setfield(L, table, "obstacles");
    bridge->is_borrowing = false;
}
