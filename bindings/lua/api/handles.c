// One handle for each world, agent and obstacle in a Lua state, so that handles can be compared and used as
// keys.
#include "lua/api/bridge.h"

#include "lua/engine/scripts.h"

// A side's weak table has these two; then removed agents under REMOVED plus their serials, and obstacles
// under the negatives of theirs. LIVING, which the world's handle keeps, has the other agents by serial:
// those must outlast a collection, or a weak table would forget an agent that is still there.
enum { WORLD = 1, LIVING = 2, REMOVED = 2 };

enum { FEW_HANDLES = 64 };

bridge *bridge_create(lua_State *L) {
    bridge *side = lua_newuserdatauv(L, sizeof *side, 2);
    *side = (bridge){.handles = LUA_NOREF, .until_sweep = FEW_HANDLES};
    luaL_setmetatable(L, WORLD_TYPE);
    stack_push_weak_table(L, "v");
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, WORLD);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -4, 2);
    lua_rawseti(L, -2, LIVING);
    side->handles = luaL_ref(L, LUA_REGISTRYINDEX);
    return side;
}

// A world that only a finalizer still names is no longer in its weak table.
static int push_handles(lua_State *L, const bridge *side, int which) {
    if (!side->world || lua_rawgeti(L, LUA_REGISTRYINDEX, side->handles) != LUA_TTABLE ||
        lua_rawgeti(L, -1, which) == LUA_TNIL)
        luaL_error(L, "the world has been closed");
    return lua_gettop(L) - 1;
}

void bridge_push_world(lua_State *L, const bridge *side) {
    push_handles(L, side, WORLD);
    lua_remove(L, -2);
}

// After a load, a serial can belong to another agent than the old handle's.
static bool is_handle_of(lua_State *L, const bridge *side, skulk_agent id) {
    const agent_handle *known = lua_touserdata(L, -1);
    return known && known->id.slot == id.slot &&
           (known->id.world == id.world || skulk_agent_is(side->world, known->id, id));
}

static void sweep(lua_State *L, bridge *side, int weak) {
    size_t kept = 0;
    for (lua_pushnil(L); lua_next(L, weak + 1);) {
        const agent_handle *each = lua_touserdata(L, -1);
        if (skulk_agent_exists(side->world, each->id)) {
            kept++;
            lua_pop(L, 1);
            continue;
        }
        lua_rawseti(L, weak, REMOVED + (lua_Integer)each->id.serial);
        lua_pushnil(L);
        lua_rawseti(L, weak + 1, (lua_Integer)each->id.serial);
    }
    side->until_sweep = FEW_HANDLES + kept / 4;
}

static void push_new_agent(lua_State *L, bridge *side, skulk_agent id, int weak) {
    // The scripts' world outlives them all; a host's is kept alive by its agents.
    *(agent_handle *)lua_newuserdatauv(L, sizeof(agent_handle), side->scripts ? 0 : 1) =
        (agent_handle){id, side, false};
    luaL_setmetatable(L, AGENT_TYPE);
    if (side->scripts) return;
    lua_rawgeti(L, weak, WORLD);
    lua_setiuservalue(L, -2, 1);
}

void bridge_push_agent(lua_State *L, bridge *side, skulk_agent id) {
    if (id.serial == 0) {
        lua_pushnil(L);
        return;
    }
    int weak = push_handles(L, side, LIVING);
    lua_rawgeti(L, weak + 1, (lua_Integer)id.serial);
    if (!is_handle_of(L, side, id)) {
        // These serve everybody, so no script is charged for them.
        uint32_t owner = side->scripts ? guard_suspend_owner(&side->scripts->guard) : 0;
        if (side->until_sweep == 0) sweep(L, side, weak);
        side->until_sweep--;
        lua_rawgeti(L, weak, REMOVED + (lua_Integer)id.serial);
        if (!is_handle_of(L, side, id)) push_new_agent(L, side, id, weak);
        lua_pushvalue(L, -1);
        lua_rawseti(L, weak + 1, (lua_Integer)id.serial);
        if (side->scripts) side->scripts->guard.meter.owner = owner;
    }
    agent_handle *handle = lua_touserdata(L, -1);
    if (!handle->is_held) handle->is_held = skulk_agent_hold(side->world, id) == SKULK_OK;
    lua_replace(L, weak);
    lua_settop(L, weak);
}

obstacle_handle *bridge_new_obstacle(lua_State *L, bridge *side) {
    obstacle_handle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
    *handle = (obstacle_handle){.bridge = side};
    luaL_setmetatable(L, OBSTACLE_TYPE);
    bridge_push_world(L, side);
    lua_setiuservalue(L, -2, 1);
    return handle;
}

void bridge_file_obstacle(lua_State *L, const obstacle_handle *handle) {
    int weak = push_handles(L, handle->bridge, WORLD);
    lua_pushvalue(L, weak - 1);
    lua_rawseti(L, weak, -(lua_Integer)handle->id.serial);
    lua_settop(L, weak - 1);
}

void bridge_push_obstacle(lua_State *L, bridge *side, skulk_obstacle id) {
    int weak = push_handles(L, side, WORLD);
    lua_rawgeti(L, weak, -(lua_Integer)id.serial);
    const obstacle_handle *known = lua_touserdata(L, -1);
    if (!known || known->id.world != id.world) {
        obstacle_handle *made = bridge_new_obstacle(L, side);
        made->id = id;
        bridge_file_obstacle(L, made);
    }
    lua_replace(L, weak);
    lua_settop(L, weak);
}
