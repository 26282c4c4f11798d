// Reads, spawns and compares a scene's `agents`.
#include "lua/scene/spawns.h"

#include "base/value.h"
#include "lua/api/world.h"
#include "lua/common/check.h"

#include <string.h>

// Returns the spawn's anchor. It runs in a protected call, so that its errors can be given the item's number.
static int read_spawn(lua_State *L) {
    enum { SPAWN_TABLE = 1, BRIDGE, OUT };
    world_read_spawn(L, lua_touserdata(L, BRIDGE), SPAWN_TABLE, lua_touserdata(L, OUT));
    return 1;
}

const skulk_spawn *scene_read_spawns(lua_State *L, skulk_scene *scene, int table, size_t *count) {
    MARK_STACK(L);
    *count = 0;
    if (!check_push_option(L, table, "agents", LUA_TTABLE)) return NULL;
    int list = lua_gettop(L);
    *count = check_list(L, list, "\"agents\"");

    // The anchor is a table of the array, and of each spawn's own anchor.
    lua_createtable(L, (int)*count, 1);
    int anchor = lua_gettop(L);
    skulk_spawn *spawns = lua_newuserdatauv(L, *count * sizeof *spawns, 0);
    lua_setfield(L, anchor, "array");

    for (size_t i = 0; i < *count; i++) {
        lua_Integer number = (lua_Integer)i + 1;
        lua_pushcfunction(L, read_spawn);
        lua_rawgeti(L, list, number);
        lua_pushlightuserdata(L, scene->bridge);
        lua_pushlightuserdata(L, &spawns[i]);

        int status = lua_pcall(L, 3, 1, 0);
        if (status == LUA_ERRMEM) lua_error(L);
        if (status != LUA_OK) luaL_error(L, "agents[%I]: %s", number, lua_tostring(L, -1));
        lua_rawseti(L, anchor, number);
    }

    lua_remove(L, list);
    ASSERT_PUSHED(L, 1);
    return spawns;
}

void scene_spawn_all(lua_State *L, skulk_scene *scene) {
    // Without scripts a level's own enemies could not run. Whoever opens it like that wants only its paths.
    if (scene->folder)
        scene_try(L, scene, skulk_world_populate(scene->world, scene->level), scene->level_file);

    for (size_t i = 0; i < scene->spawn_count; i++) {
        skulk_status status = skulk_agent_spawn(scene->world, &scene->spawns[i], NULL);
        if (status != SKULK_OK)
            scene_try(L, scene, status, lua_pushfstring(L, "agents[%I]", (lua_Integer)i + 1));
    }
}

// Comparing

static bool points_are_equal(skulk_vec a, skulk_vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

// Tables are compared entry by entry, since their keys are in order.
static bool values_are_equal(skulk_value a, skulk_value b) {
    if (a.kind != b.kind) return false;

    switch (a.kind) {
    case SKULK_BOOLEAN: return a.as.boolean == b.as.boolean;
    case SKULK_POINT: return points_are_equal(a.as.point, b.as.point);
    case SKULK_HANDLE: return value_handles_are_equal(&a, &b);
    case SKULK_STRING:
        return a.as.string.length == b.as.string.length &&
               memcmp(a.as.string.text, b.as.string.text, a.as.string.length) == 0;
    case SKULK_TABLE:
        if (a.as.table.count != b.as.table.count) return false;
        for (size_t i = 0; i < a.as.table.count; i++) {
            if (!values_are_equal(a.as.table.entries[i].key, b.as.table.entries[i].key)) return false;
            if (!values_are_equal(a.as.table.entries[i].value, b.as.table.entries[i].value)) return false;
        }
        return true;
    default: return skulk_value_number(a, 0) == skulk_value_number(b, 0);
    }
}

bool scene_spawns_are_equal(const skulk_spawn *a, const skulk_spawn *b) {
    if (a->has_body != b->has_body || !points_are_equal(a->at, b->at)) return false;
    if (!values_are_equal(skulk_string(a->behaviour), skulk_string(b->behaviour))) return false;
    if (!values_are_equal(skulk_string(a->tag), skulk_string(b->tag))) return false;
    return values_are_equal(skulk_table(a->fields, a->field_count), skulk_table(b->fields, b->field_count));
}
