// Worlds' handles, with the methods that scripts and hosts share. host/module.c adds those of the host alone.
#include "lua/convert.h"
#include "lua/scripts.h"
#include "lua/vector.h"

// What each call costs a script, in instructions that take about as long.
enum {
    QUERY_WORK = 200,
    SPAWN_WORK = 200,
    PATH_WORK = 5000,
    OBSTACLE_WORK = 10000,
    FAILED_LOAD_WORK = 1000000
};

void bridge_new_type(lua_State *L, const char *name, const luaL_Reg *metamethods) {
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
}

bridge *bridge_create(lua_State *L) {
    bridge *side = lua_newuserdatauv(L, sizeof *side, 1);
    *side = (bridge){.handles = LUA_NOREF};
    luaL_setmetatable(L, WORLD_TYPE);
    bridge_push_weak_table(L);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, 0);
    side->handles = luaL_ref(L, LUA_REGISTRYINDEX);
    return side;
}

void bridge_push_weak_table(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void bridge_push_world(lua_State *L, const bridge *side) {
    bridge_world(L, side);
    lua_rawgeti(L, LUA_REGISTRYINDEX, side->handles);
    lua_rawgeti(L, -1, 0);
    lua_remove(L, -2);
}

skulk_world *bridge_world(lua_State *L, const bridge *side) {
    if (!side->world) luaL_error(L, "the world has been closed");
    return side->world;
}

bridge *bridge_check(lua_State *L, int index) {
    bridge *side = luaL_checkudata(L, index, WORLD_TYPE);
    bridge_world(L, side);
    return side;
}

void bridge_try(lua_State *L, const bridge *side, skulk_status status) {
    if (status != SKULK_OK) luaL_error(L, "%s", skulk_world_error(side->world));
}

int bridge_answer(lua_State *L, const bridge *side, skulk_status status) {
    if (status != SKULK_GONE) bridge_try(L, side, status);
    lua_pushboolean(L, status == SKULK_OK);
    return 1;
}

void bridge_charge(lua_State *L, const bridge *side, uint64_t work) {
    if (side->scripts) sandbox_charge(L, work);
}

static bridge *asked(lua_State *L, uint64_t work) {
    bridge *side = bridge_check(L, 1);
    bridge_charge(L, side, work);
    return side;
}

void bridge_read_spawn(lua_State *L, bridge *side, int index, skulk_spawn *out) {
    static const char *const not_fields[] = {"at", "behaviour", "tag", NULL};
    index = lua_absindex(L, index);
    if (!lua_istable(L, index)) luaL_error(L, "the spawn is %s; expected a table", convert_type(L, index));
    skulk_spawn_init(out);
    out->has_body = convert_option(L, index, "at", LUA_TNONE);
    if (out->has_body) out->at = vector_check_point(L, side->up, -1, "\"at\"");
    if (convert_option(L, index, "tag", LUA_TNONE)) out->tag = convert_text(L, -1, "\"tag\"");
    if (convert_option(L, index, "behaviour", LUA_TNONE))
        out->behaviour = convert_text(L, -1, "\"behaviour\"");
    if (convert_option(L, index, "behavior", LUA_TSTRING) && !out->behaviour)
        luaL_error(L, "the spawn has the key \"behavior\" (did you mean \"behaviour\"?)");
    lua_pop(L, 4);
    out->fields = convert_fields(L, side, index, not_fields, &out->field_count);
}

static int world_spawn(lua_State *L) {
    bridge *side = asked(L, SPAWN_WORK);
    size_t lent = objects_lent(side->scripts);
    skulk_spawn spawn;
    skulk_agent made;
    bridge_read_spawn(L, side, 2, &spawn);
    if (side->scripts && spawn.behaviour) scripts_make_room_for_spawn(L);
    skulk_status status = skulk_agent_spawn(side->world, &spawn, &made);
    objects_take_back(side->scripts, lent);
    if (status == SKULK_BAD_DATA) bridge_charge(L, side, FAILED_LOAD_WORK);
    bridge_try(L, side, status);
    bridge_push_agent(L, side, made);
    return 1;
}

static double radius_option(lua_State *L, int options) {
    return convert_option(L, options, "radius", LUA_TNONE) ? convert_size(L, -1, "\"radius\"") : 0;
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static int world_path(lua_State *L) {
    bridge *side = asked(L, PATH_WORK);
    skulk_vec from = vector_check_point(L, side->up, 2, "\"from\""),
              to = vector_check_point(L, side->up, 3, "\"to\"");
    skulk_path_options options;
    skulk_path_options_init(&options);
    if (!lua_isnoneornil(L, 4)) {
        convert_check_keys(L, 4, "the path's options", (const char *const[]){"radius", "costs", NULL});
        options.radius = radius_option(L, 4);
        convert_option(L, 4, "costs", LUA_TTABLE);
        options.costs = convert_plain(L, side, -1, "\"costs\"");
    }
    const skulk_path *path;
    bridge_try(L, side, skulk_world_path(side->world, from, to, &options, &path));
    lua_createtable(L, (int)path->count, 3);
    for (size_t i = 0; i < path->count; i++) {
        vector_push(L, side->up, path->points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    set_number(L, "length", path->length);
    set_number(L, "cost", path->cost);
    lua_pushboolean(L, path->complete);
    lua_setfield(L, -2, "complete");
    return 1;
}

double bridge_read_radius(lua_State *L, int index) {
    if (!lua_istable(L, index)) return lua_isnoneornil(L, index) ? 0 : convert_size(L, index, "the radius");
    convert_check_keys(L, index, "the options", (const char *const[]){"radius", NULL});
    return radius_option(L, index);
}

static int world_snap(lua_State *L) {
    const bridge *side = asked(L, QUERY_WORK);
    skulk_vec point = vector_check_point(L, side->up, 2, "the point");
    bridge_try(L, side, skulk_world_snap(side->world, point, bridge_read_radius(L, 3), &point));
    vector_push(L, side->up, point);
    return 1;
}

static int world_random_point(lua_State *L) {
    const bridge *side = asked(L, QUERY_WORK);
    skulk_vec point;
    bridge_try(L, side, skulk_world_random_point(side->world, bridge_read_radius(L, 2), &point));
    vector_push(L, side->up, point);
    return 1;
}

static int world_raycast(lua_State *L) {
    const bridge *side = asked(L, QUERY_WORK);
    skulk_vec from = vector_check_point(L, side->up, 2, "\"from\""),
              to = vector_check_point(L, side->up, 3, "\"to\"");
    bool blocked;
    bridge_try(L, side, skulk_world_raycast(side->world, from, to, &blocked, &to));
    if (blocked)
        vector_push(L, side->up, to);
    else
        lua_pushnil(L);
    return 1;
}

static int world_bounds(lua_State *L) {
    const bridge *side = asked(L, 0);
    skulk_vec low, high;
    bridge_try(L, side, skulk_world_bounds(side->world, &low, &high));
    vector_push(L, side->up, low);
    vector_push(L, side->up, high);
    return 2;
}

static int push_agents(lua_State *L, bridge *side, const skulk_agent *agents, size_t count) {
    bridge_charge(L, side, count * 16);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bridge_push_agent(L, side, agents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const char *tag_argument(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? NULL : convert_text(L, index, "the tag");
}

static int world_find(lua_State *L) {
    bridge *side = asked(L, 0);
    const skulk_agent *agents;
    size_t count;
    bridge_try(L, side, skulk_world_find(side->world, tag_argument(L, 2), &agents, &count));
    return push_agents(L, side, agents, count);
}

static int world_within(lua_State *L) {
    bridge *side = asked(L, QUERY_WORK);
    skulk_vec point = vector_check_point(L, side->up, 2, "the point");
    double radius = convert_size(L, 3, "the radius");
    const skulk_agent *agents;
    size_t count;
    bridge_try(L, side, skulk_world_within(side->world, point, radius, tag_argument(L, 4), &agents, &count));
    return push_agents(L, side, agents, count);
}

static int world_noise(lua_State *L) {
    const bridge *side = asked(L, PATH_WORK);
    const char *name = convert_text(L, 2, "the noise's name");
    skulk_vec point = vector_check_point(L, side->up, 3, "the noise's point");
    return bridge_answer(
        L, side, skulk_world_noise(side->world, name, point, convert_size(L, 4, "the noise's radius")));
}

static int world_set_cost(lua_State *L) {
    const bridge *side = asked(L, OBSTACLE_WORK);
    const char *name = convert_text(L, 2, "the name of the area or link");
    lua_settop(L, 3);
    return bridge_answer(L, side,
                         skulk_world_set_cost(side->world, name, convert_plain(L, side, 3, "the cost")));
}

void bridge_push_obstacle(lua_State *L, bridge *side, skulk_obstacle id) {
    *(obstacle_handle *)lua_newuserdatauv(L, sizeof(obstacle_handle), 1) = (obstacle_handle){id, side};
    luaL_setmetatable(L, OBSTACLE_TYPE);
    bridge_push_world(L, side);
    lua_setiuservalue(L, -2, 1);
}

static int world_add_obstacle(lua_State *L) {
    bridge *side = asked(L, OBSTACLE_WORK);
    skulk_shape shape = bridge_read_shape(L, side->up, 2, "the obstacle's shape");
    bridge_push_obstacle(L, side, (skulk_obstacle){0});
    obstacle_handle *made = lua_touserdata(L, -1);
    bridge_try(L, side, skulk_obstacle_add(side->world, shape, &made->id));
    return 1;
}

static const obstacle_handle *check_obstacle(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, 1, OBSTACLE_TYPE);
    bridge_world(L, self->side);
    bridge_charge(L, self->side, OBSTACLE_WORK);
    return self;
}

static int obstacle_move(lua_State *L) {
    const obstacle_handle *self = check_obstacle(L);
    skulk_shape shape = bridge_read_shape(L, self->side->up, 2, "the obstacle's shape");
    return bridge_answer(L, self->side, skulk_obstacle_move(self->side->world, self->id, shape));
}

static int obstacle_remove(lua_State *L) {
    const obstacle_handle *self = check_obstacle(L);
    return bridge_answer(L, self->side, skulk_obstacle_remove(self->side->world, self->id));
}

static int obstacle_tostring(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, 1, OBSTACLE_TYPE);
    lua_pushfstring(L, "obstacle #%I", (lua_Integer)self->id.serial);
    return 1;
}

static int world_index(lua_State *L) {
    const bridge *side = lua_touserdata(L, 1);
    lua_pushliteral(L, "time");
    if (lua_rawequal(L, 2, 3)) {
        lua_pushnumber(L, skulk_world_time(bridge_world(L, side)));
        return 1;
    }
    lua_pop(L, 1);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

static int world_tostring(lua_State *L) {
    lua_pushliteral(L, "world");
    return 1;
}

void bridge_open(lua_State *L, const luaL_Reg *host_methods) {
    static const luaL_Reg methods[] = {{"spawn", world_spawn},
                                       {"path", world_path},
                                       {"snap", world_snap},
                                       {"random_point", world_random_point},
                                       {"raycast", world_raycast},
                                       {"bounds", world_bounds},
                                       {"find", world_find},
                                       {"within", world_within},
                                       {"noise", world_noise},
                                       {"set_cost", world_set_cost},
                                       {"add_obstacle", world_add_obstacle},
                                       {0}};
    static const luaL_Reg obstacle_methods[] = {{"move", obstacle_move}, {"remove", obstacle_remove}, {0}};
    bridge_new_type(L, WORLD_TYPE, (const luaL_Reg[]){{"__tostring", world_tostring}, {0}});
    luaL_newlib(L, methods);
    if (host_methods) luaL_setfuncs(L, host_methods, 0);
    lua_pushcclosure(L, world_index, 1);
    lua_setfield(L, -2, "__index");
    bridge_new_type(L, OBSTACLE_TYPE, (const luaL_Reg[]){{"__tostring", obstacle_tostring}, {0}});
    luaL_newlib(L, obstacle_methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 2);
    bridge_open_agents(L);

    lua_newtable(L);
    vector_open(L);
    bridge_add_shapes(L);
    lua_pushliteral(L, SKULK_VERSION);
    lua_setfield(L, -2, "version");
}
