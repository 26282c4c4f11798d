// Finds or makes the one handle of a world, an agent or an obstacle.
//
// A bridge files its handles in two tables. The living table has agents by serial. It is strong, because a
// script's own weak table would otherwise forget an agent that is still there. The weak table has all else:
//
//   WORLD_KEY                the world's handle
//   LIVING_KEY               the living table, which the world's handle keeps alive
//   LIVING_KEY + serial      an agent that has been removed
//   -serial                  an obstacle
#include "lua/api/handles.h"

#include "lua/guard/memory.h"

enum { WORLD_KEY = 1, LIVING_KEY = 2 };

// The user values of a world's handle, and the one in which other handles keep their world alive.
enum { LIVING_USER_VALUE = WORLD_FREE_USER_VALUE + 1, WORLD_USER_VALUE_COUNT = LIVING_USER_VALUE };
enum { OWNER_USER_VALUE = 1 };

enum { LEAST_HANDLES_PER_SWEEP = 64 };

// The registry has the metatable of agents under this address too, which is found far sooner than a name.
static const char AGENT_METATABLE_KEY = 0;

static lua_Integer living_key(skulk_agent id) { return (lua_Integer)id.serial; }
static lua_Integer removed_key(skulk_agent id) { return LIVING_KEY + (lua_Integer)id.serial; }
static lua_Integer obstacle_key(skulk_obstacle id) { return -(lua_Integer)id.serial; }

// Worlds

bridge *handles_new_world(lua_State *L) {
    bridge *bridge = lua_newuserdatauv(L, sizeof *bridge, WORLD_USER_VALUE_COUNT);
    *bridge = (struct bridge){.handles = LUA_NOREF, .until_sweep = LEAST_HANDLES_PER_SWEEP};
    luaL_setmetatable(L, WORLD_TYPE);
    int world = lua_gettop(L);
    int weak = world + 1;

    luaL_getmetatable(L, AGENT_TYPE);
    ASSERT(lua_istable(L, -1));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &AGENT_METATABLE_KEY);

    stack_push_weak_table(L, "v");
    lua_pushvalue(L, world);
    lua_rawseti(L, weak, WORLD_KEY);

    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, world, LIVING_USER_VALUE);
    lua_rawseti(L, weak, LIVING_KEY);

    bridge->handles = luaL_ref(L, LUA_REGISTRYINDEX);
    ASSERT(lua_gettop(L) == world);
    return bridge;
}

void handles_anchor_living(lua_State *L, bridge *bridge) {
    lua_getiuservalue(L, -1, LIVING_USER_VALUE);
    bridge->living_handles = luaL_ref(L, LUA_REGISTRYINDEX);
}

void handles_close_world(lua_State *L, bridge *bridge) {
    luaL_unref(L, LUA_REGISTRYINDEX, bridge->handles);
    *bridge = (struct bridge){.handles = LUA_NOREF};
}

// Pushes the weak table, and above it what that holds under WORLD_KEY or LIVING_KEY. Gives the table's index.
static int push_weak_table_and(lua_State *L, const bridge *bridge, int key) {
    bool is_open = bridge->world && lua_rawgeti(L, LUA_REGISTRYINDEX, bridge->handles) == LUA_TTABLE;

    // A world that only a finalizer still names is no longer in its weak table.
    if (!is_open || lua_rawgeti(L, -1, key) == LUA_TNIL) luaL_error(L, "the world has been closed");
    return lua_gettop(L) - 1;
}

// Leaves the top value at `index`, and drops all above it.
static void keep_only_top(lua_State *L, int index) {
    lua_replace(L, index);
    lua_settop(L, index);
}

void handles_push_world(lua_State *L, const bridge *bridge) {
    lua_remove(L, push_weak_table_and(L, bridge, WORLD_KEY));
}

// Agents

// Pushes `table[key]`, and gives whether that is the handle of `id`. After a load, a serial can belong to
// another agent than the one that an old handle stands for.
static bool push_filed_agent(lua_State *L, const bridge *bridge, int table, lua_Integer key, skulk_agent id) {
    lua_rawgeti(L, table, key);
    const agent_handle *filed = lua_touserdata(L, -1);
    if (!filed || filed->id.slot != id.slot) return false;
    return filed->id.world == id.world || skulk_agent_is(bridge->world, filed->id, id);
}

// Moves the handles of removed agents to the weak table, where they can be collected.
static void sweep_removed(lua_State *L, bridge *bridge, int weak, int living) {
    MARK_STACK(L);
    size_t living_count = 0;
    bool has_found_removed = false;
    for (lua_pushnil(L); lua_next(L, living);) { // Stack: key, handle
        const agent_handle *handle = lua_touserdata(L, -1);
        skulk_agent id = handle->id;
        if (skulk_agent_exists(bridge->world, id)) {
            living_count++;
            lua_pop(L, 1);
        } else {
            has_found_removed = true;
            lua_rawseti(L, weak, removed_key(id));
            lua_pushnil(L);
            lua_rawseti(L, living, living_key(id));
        }
    }
    ASSERT_PUSHED(L, 0);

    // Sweeping again once the table has grown by a quarter keeps the cost for each handle constant. While
    // nobody is being removed, it may double.
    bridge->until_sweep = LEAST_HANDLES_PER_SWEEP + (has_found_removed ? living_count / 4 : living_count);
}

static void push_new_agent(lua_State *L, bridge *bridge, skulk_agent id, int weak) {
    // The scripts' world outlives all its handles, but a host's is kept alive by those of its agents.
    bool keeps_world = !bridge_is_for_scripts(bridge);
    agent_handle *handle = lua_newuserdatauv(L, sizeof *handle, keeps_world ? 1 : 0);
    *handle = (agent_handle){.id = id, .bridge = bridge};
    luaL_setmetatable(L, AGENT_TYPE);

    if (keeps_world) {
        lua_rawgeti(L, weak, WORLD_KEY);
        lua_setiuservalue(L, -2, OWNER_USER_VALUE);
    }
}

// Files a handle in the living table: the one that a sweep has moved, or a new one. It ends up on top.
static void file_agent(lua_State *L, bridge *bridge, skulk_agent id, int weak, int living) {
    // Handles serve all agents, so none is charged for them.
    uint32_t owner = bridge->guard ? guard_suspend_owner(bridge->guard) : NO_OWNER;

    if (bridge->until_sweep == 0) sweep_removed(L, bridge, weak, living);
    bridge->until_sweep--;

    if (!push_filed_agent(L, bridge, weak, removed_key(id), id)) push_new_agent(L, bridge, id, weak);
    lua_pushvalue(L, -1);
    lua_rawseti(L, living, living_key(id));

    if (bridge->guard) guard_resume_owner(bridge->guard, owner);
}

// The usual case, by the shortest way: a script names a living agent that has its handle already.
static bool try_push_known_agent(lua_State *L, const bridge *bridge, skulk_agent id) {
    if (!bridge_is_for_scripts(bridge) || !bridge->world) return false;

    lua_rawgeti(L, LUA_REGISTRYINDEX, bridge->living_handles);
    lua_rawgeti(L, -1, living_key(id));
    const agent_handle *filed = lua_touserdata(L, -1);
    bool is_known = filed && filed->is_held && filed->id.slot == id.slot && filed->id.world == id.world;

    if (is_known) lua_copy(L, -1, -2);
    lua_pop(L, is_known ? 1 : 2);
    return is_known;
}

void handles_push_agent(lua_State *L, bridge *bridge, skulk_agent id) {
    if (id.serial == 0) {
        lua_pushnil(L);
        return;
    }
    if (try_push_known_agent(L, bridge, id)) return;

    MARK_STACK(L);
    int weak = push_weak_table_and(L, bridge, LIVING_KEY);
    int living = weak + 1;
    if (!push_filed_agent(L, bridge, living, living_key(id), id)) file_agent(L, bridge, id, weak, living);

    agent_handle *handle = lua_touserdata(L, -1);
    if (!handle->is_held) handle->is_held = skulk_agent_hold(bridge->world, id) == SKULK_OK;
    keep_only_top(L, weak);
    ASSERT_PUSHED(L, 1);
}

// As luaL_testudata, which nearly every call of a script would otherwise pay for.
static agent_handle *test_agent(lua_State *L, int index) {
    agent_handle *handle = lua_touserdata(L, index);
    if (!handle || !lua_getmetatable(L, index)) return NULL;

    lua_rawgetp(L, LUA_REGISTRYINDEX, &AGENT_METATABLE_KEY);
    bool is_agent = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_agent ? handle : NULL;
}

agent_handle *handles_to_agent(lua_State *L, const bridge *bridge, int index) {
    agent_handle *handle = test_agent(L, index);
    if (!handle || !bridge) return handle;

    if (handle->bridge != bridge)
        luaL_error(L, "agent #%I is from another world", (lua_Integer)handle->id.serial);
    return handle;
}

agent_handle *handles_check_agent(lua_State *L, const bridge *bridge, int index) {
    agent_handle *handle = handles_to_agent(L, bridge, index);
    if (!handle) {
        luaL_typeerror(L, index, index == SELF_INDEX ? "agent (call it with a colon)" : "agent");
        return NULL;
    }

    bridge_world(L, handle->bridge);
    return handle;
}

// Obstacles

obstacle_handle *handles_new_obstacle(lua_State *L, bridge *bridge) {
    obstacle_handle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
    *handle = (obstacle_handle){.bridge = bridge};
    luaL_setmetatable(L, OBSTACLE_TYPE);

    handles_push_world(L, bridge);
    lua_setiuservalue(L, -2, OWNER_USER_VALUE);
    return handle;
}

void handles_file_obstacle(lua_State *L, const obstacle_handle *handle) {
    int index = lua_gettop(L);
    ASSERT(lua_touserdata(L, index) == handle);

    int weak = push_weak_table_and(L, handle->bridge, WORLD_KEY);
    lua_pushvalue(L, index);
    lua_rawseti(L, weak, obstacle_key(handle->id));
    lua_settop(L, index);
}

void handles_push_obstacle(lua_State *L, bridge *bridge, skulk_obstacle id) {
    MARK_STACK(L);
    int weak = push_weak_table_and(L, bridge, WORLD_KEY);
    lua_rawgeti(L, weak, obstacle_key(id));
    const obstacle_handle *filed = lua_touserdata(L, -1);

    if (!filed || filed->id.world != id.world) {
        obstacle_handle *handle = handles_new_obstacle(L, bridge);
        handle->id = id;
        handles_file_obstacle(L, handle);
    }
    keep_only_top(L, weak);
    ASSERT_PUSHED(L, 1);
}
