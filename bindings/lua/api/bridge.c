// What every call from Lua to a world does: check that it is open, charge for the call, and raise its errors.
#include "lua/api/bridge.h"

// About what a waiting track holds in Lua.
enum { TRACK_BYTES = 1536 };

void bridge_attach(bridge *bridge, skulk_world *world) {
    ASSERT(world && !bridge->world);
    bridge->world = world;
    bridge->up = skulk_world_up(world);
    bridge->edition = skulk_world_edition(world);
}

// From Lua 5.4.4 on, the collector answers -1 inside a finalizer.
static bool is_in_finalizer(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING) < 0; }

skulk_world *bridge_world(lua_State *L, const bridge *bridge) {
    if (!bridge->world) luaL_error(L, "the world has been closed");
    if (bridge->is_borrowing && is_in_finalizer(L))
        luaL_error(L, "a __gc function has interrupted a call on this world, so it cannot use it");

    if (bridge->resizing) bridge_try(L, bridge, resizing_end(bridge->resizing, bridge->world));
    return bridge->world;
}

bridge *bridge_check(lua_State *L, int index) {
    bridge *bridge = luaL_checkudata(L, index, WORLD_TYPE);
    bridge_world(L, bridge);
    return bridge;
}

void bridge_try(lua_State *L, const bridge *bridge, skulk_status status) {
    if (status != SKULK_OK) luaL_error(L, "%s", skulk_world_error(bridge->world));
}

void bridge_try_unless_gone(lua_State *L, const bridge *bridge, skulk_status status) {
    if (status != SKULK_GONE) bridge_try(L, bridge, status);
}

int bridge_return_status(lua_State *L, const bridge *bridge, skulk_status status) {
    bridge_try_unless_gone(L, bridge, status);
    lua_pushboolean(L, status == SKULK_OK);
    return 1;
}

void bridge_charge(lua_State *L, const bridge *bridge, uint64_t work) {
    if (bridge_is_for_scripts(bridge)) meter_charge(L, work);
}

void bridge_charge_slow(lua_State *L, const bridge *bridge, uint64_t work) {
    if (bridge_is_for_scripts(bridge)) meter_charge_slow(L, work);
}

void bridge_count_spawn(lua_State *L, bridge *bridge) {
    if (!bridge_is_for_scripts(bridge)) return;
    const guard_heap *heap = &bridge->guard->heap;

    // The agents of the last step may not have started their tracks yet.
    size_t tracks_to_come = bridge->spawns_this_step + bridge->spawns_last_step + 1;
    if (heap->used + tracks_to_come * TRACK_BYTES > heap->limit)
        luaL_error(L, "out of memory: no room for another agent in the scripts' %I KiB",
                   (lua_Integer)(heap->limit / KIB));
    bridge->spawns_this_step++;
}

void bridge_end_step(bridge *bridge) {
    bridge->spawns_last_step = bridge->spawns_this_step;
    bridge->spawns_this_step = 0;
}
