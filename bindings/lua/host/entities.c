// The host's value on an agent, and driven bodies in bulk. A list of vectors is flat, as x, y, z, x, y, z...,
// so that a host can use one table in every frame.
#include "lua/host/entities.h"

#include "lua/api/handles.h"
#include "lua/common/check.h"

#include <skulk/host.h>

enum { AXES = 3 };

static int world_set_user_data(lua_State *L) {
    enum { AGENT = 2, DATA };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_agent agent = handles_check_agent(L, bridge, AGENT)->id;

    int is_whole = false;
    lua_Integer data = lua_type(L, DATA) == LUA_TNUMBER ? lua_tointegerx(L, DATA, &is_whole) : 0;
    if (!is_whole) luaL_error(L, "the user data is %s; expected a whole number", check_describe(L, DATA));
    return bridge_return_status(L, bridge, skulk_agent_set_user_data(bridge->world, agent, (uint64_t)data));
}

static int world_user_data(lua_State *L) {
    enum { AGENT = 2 };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_agent agent = handles_check_agent(L, bridge, AGENT)->id;
    lua_pushinteger(L, (lua_Integer)skulk_agent_user_data(bridge->world, agent));
    return 1;
}

// Each of the next two pushes the array that it gives.

static const skulk_agent *read_agents(lua_State *L, const bridge *bridge, int list, size_t *count) {
    *count = check_list(L, list, "the agents");
    skulk_agent *agents = lua_newuserdatauv(L, *count * sizeof *agents, 0);
    for (size_t i = 0; i < *count; i++) {
        lua_Integer number = (lua_Integer)i + 1;
        lua_rawgeti(L, list, number);
        const agent_handle *handle = handles_to_agent(L, bridge, lua_gettop(L));
        if (handle)
            agents[i] = handle->id;
        else
            luaL_error(L, "agents[%I] is %s; expected an agent", number, check_describe(L, -1));
        lua_pop(L, 1);
    }
    return agents;
}

static const skulk_vec *read_vectors(lua_State *L, int list, size_t count, const char *what) {
    if (!lua_istable(L, list))
        luaL_error(L, "%s is %s; expected three numbers for each agent", what, check_describe(L, list));

    skulk_vec *vectors = lua_newuserdatauv(L, count * sizeof *vectors, 0);
    lua_Integer number = 0;
    for (size_t i = 0; i < count; i++) {
        double parts[AXES];
        for (int axis = 0; axis < AXES; axis++) {
            if (lua_rawgeti(L, list, ++number) != LUA_TNUMBER)
                luaL_error(L, "%s[%I] is %s; expected three numbers for each agent", what, number,
                           check_describe(L, -1));
            parts[axis] = lua_tonumber(L, -1);
            lua_pop(L, 1);
        }
        vectors[i] = (skulk_vec){parts[0], parts[1], parts[2]};
    }
    return vectors;
}

static int world_set_positions(lua_State *L) {
    enum { AGENTS = 2, POSITIONS, VELOCITIES, FACINGS };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    lua_settop(L, FACINGS);

    size_t count;
    const skulk_agent *agents = read_agents(L, bridge, AGENTS, &count);
    const skulk_vec *positions = read_vectors(L, POSITIONS, count, "positions");
    const skulk_vec *velocities =
        lua_isnil(L, VELOCITIES) ? NULL : read_vectors(L, VELOCITIES, count, "velocities");
    const skulk_vec *facings = lua_isnil(L, FACINGS) ? NULL : read_vectors(L, FACINGS, count, "facings");

    // Making the arrays may have run a finalizer that closed the world.
    skulk_world *world = bridge_world(L, bridge);
    bridge_try(L, bridge, skulk_world_set_positions(world, agents, count, positions, velocities, facings));
    return 0;
}

static int world_desired_velocities(lua_State *L) {
    enum { AGENTS = 2, INTO };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    lua_settop(L, INTO);
    if (lua_isnil(L, INTO)) {
        lua_newtable(L);
        lua_replace(L, INTO);
    }
    if (!lua_istable(L, INTO)) luaL_error(L, "what to fill is %s; expected a table", check_describe(L, INTO));

    size_t count;
    const skulk_agent *agents = read_agents(L, bridge, AGENTS, &count);
    skulk_vec *velocities = lua_newuserdatauv(L, count * sizeof *velocities, 0);
    bridge_try(L, bridge, skulk_world_desired_velocities(bridge_world(L, bridge), agents, count, velocities));

    lua_Integer last = 0;
    for (size_t i = 0; i < count; i++) {
        const double parts[AXES] = {velocities[i].x, velocities[i].y, velocities[i].z};
        for (int axis = 0; axis < AXES; axis++) {
            lua_pushnumber(L, parts[axis]);
            lua_rawseti(L, INTO, ++last);
        }
    }

    // Drop what an earlier call has left beyond the end.
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, INTO); i > last; i--) {
        lua_pushnil(L);
        lua_rawseti(L, INTO, i);
    }
    lua_settop(L, INTO);
    return 1;
}

const luaL_Reg ENTITY_WORLD_METHODS[] = {{"set_user_data", world_set_user_data},
                                         {"user_data", world_user_data},
                                         {"set_positions", world_set_positions},
                                         {"desired_velocities", world_desired_velocities},
                                         {0}};
