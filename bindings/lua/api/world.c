// Worlds' handles, with the methods that scripts and hosts share. host/module.c adds those of the host alone.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"

// What each call costs a script, in instructions that take about as long.
enum {
    LISTING_WORK = 16,
    POINT_WORK = 100,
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

skulk_world *bridge_world(lua_State *L, const bridge *side) {
    if (!side->world) luaL_error(L, "the world has been closed");
    // From Lua 5.4.4 on, the collector answers -1 inside a finalizer.
    if (side->is_borrowing && lua_gc(L, LUA_GCISRUNNING) < 0)
        luaL_error(L, "a __gc function has interrupted a call on this world, so it cannot use it");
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
    if (side->scripts) meter_charge(L, work);
}

static bridge *asked(lua_State *L, uint64_t work) {
    bridge *side = bridge_check(L, 1);
    if (side->scripts) meter_charge_slow(L, work);
    return side;
}

void bridge_read_spawn(lua_State *L, bridge *side, int index, skulk_spawn *out) {
    static const char *const not_fields[] = {"at", "behaviour", "tag", NULL};
    index = lua_absindex(L, index);
    if (!lua_istable(L, index)) luaL_error(L, "the spawn is %s; expected a table", check_describe(L, index));
    skulk_spawn_init(out);
    out->has_body = check_push_option(L, index, "at", LUA_TNONE);
    if (out->has_body) out->at = vector_check_point(L, side->up, -1, "\"at\"");
    if (check_push_option(L, index, "tag", LUA_TNONE)) out->tag = check_text(L, -1, "\"tag\"");
    if (check_push_option(L, index, "behaviour", LUA_TNONE))
        out->behaviour = check_text(L, -1, "\"behaviour\"");
    if (check_push_option(L, index, "behavior", LUA_TSTRING) && !out->behaviour)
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
    return check_push_option(L, options, "radius", LUA_TNONE) ? check_non_negative(L, -1, "\"radius\"") : 0;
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
        check_keys(L, 4, "the path's options", (const char *const[]){"radius", "costs", NULL});
        options.radius = radius_option(L, 4);
        check_push_option(L, 4, "costs", LUA_TTABLE);
        options.costs = convert_plain(L, side, -1, "\"costs\"");
    }
    const skulk_path *path;
    bridge_try(L, side, skulk_world_path(side->world, from, to, &options, &path));
    side->is_borrowing = true;
    lua_createtable(L, (int)path->count, 3);
    for (size_t i = 0; i < path->count; i++) {
        vector_push(L, side->up, path->points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    set_number(L, "length", path->length);
    set_number(L, "cost", path->cost);
    lua_pushboolean(L, path->complete);
    lua_setfield(L, -2, "complete");
    side->is_borrowing = false;
    return 1;
}

double bridge_read_radius(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return lua_isnoneornil(L, index) ? 0 : check_non_negative(L, index, "the radius");
    check_keys(L, index, "the options", (const char *const[]){"radius", NULL});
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

typedef struct search {
    const char *tag;
    const skulk_vec *centre; // NULL for everywhere.
    double radius;
} search;

static size_t run_search(lua_State *L, const bridge *side, const search *query, skulk_agent *agents,
                         size_t capacity) {
    size_t count = 0;
    skulk_world *world = bridge_world(L, side);
    bridge_try(L, side,
               query->centre ? skulk_world_within(world, *query->centre, query->radius, query->tag, agents,
                                                  capacity, &count)
                             : skulk_world_find(world, query->tag, agents, capacity, &count));
    return count;
}

static int push_agents(lua_State *L, bridge *side, const search *query) {
    skulk_agent few[256], *agents = few;
    size_t capacity = COUNT_OF(few), count;
    while ((count = run_search(L, side, query, agents, capacity)) > capacity) {
        capacity = count;
        agents = lua_newuserdatauv(L, capacity * sizeof *agents, 0);
    }
    bridge_charge(L, side, count * LISTING_WORK);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bridge_push_agent(L, side, agents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const char *tag_argument(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? NULL : check_text(L, index, "the tag");
}

static int world_find(lua_State *L) {
    bridge *side = asked(L, 0);
    return push_agents(L, side, &(search){.tag = tag_argument(L, 2)});
}

static int world_within(lua_State *L) {
    bridge *side = asked(L, QUERY_WORK);
    skulk_vec point = vector_check_point(L, side->up, 2, "the point");
    double radius = check_non_negative(L, 3, "the radius");
    return push_agents(L, side, &(search){tag_argument(L, 4), &point, radius});
}

static int world_noise(lua_State *L) {
    const bridge *side = asked(L, QUERY_WORK);
    const char *name = check_text(L, 2, "the noise's name");
    skulk_vec point = vector_check_point(L, side->up, 3, "the noise's point");
    double radius = check_non_negative(L, 4, "the noise's radius");
    if (side->scripts)
        meter_charge(L, run_search(L, side, &(search){NULL, &point, radius}, NULL, 0) * LISTING_WORK);
    return bridge_answer(L, side, skulk_world_noise(side->world, name, point, radius));
}

static int world_set_cost(lua_State *L) {
    const bridge *side = asked(L, OBSTACLE_WORK);
    const char *name = check_text(L, 2, "the name of the area or link");
    lua_settop(L, 3);
    return bridge_answer(L, side,
                         skulk_world_set_cost(side->world, name, convert_plain(L, side, 3, "the cost")));
}

static int world_add_obstacle(lua_State *L) {
    bridge *side = asked(L, OBSTACLE_WORK);
    skulk_shape shape = bridge_read_shape(L, side->up, 2, "the obstacle's shape");
    bridge_charge(L, side, shape.count * POINT_WORK);
    obstacle_handle *made = bridge_new_obstacle(L, side);
    bridge_try(L, side, skulk_obstacle_add(side->world, shape, &made->id));
    bridge_file_obstacle(L, made);
    return 1;
}

static uint64_t serial_argument(lua_State *L) {
    if (!lua_isinteger(L, 2)) luaL_error(L, "the id is %s; expected an integer", check_describe(L, 2));
    return (uint64_t)lua_tointeger(L, 2);
}

static int world_agent(lua_State *L) {
    bridge *side = asked(L, 0);
    skulk_agent id = {0};
    skulk_status status = skulk_world_agent(side->world, serial_argument(L), &id);
    if (status != SKULK_GONE && status != SKULK_NOT_FOUND) bridge_try(L, side, status);
    bridge_push_agent(L, side, id);
    return 1;
}

static int world_obstacle(lua_State *L) {
    bridge *side = asked(L, 0);
    skulk_obstacle id;
    if (skulk_world_obstacle(side->world, serial_argument(L), &id) == SKULK_OK)
        bridge_push_obstacle(L, side, id);
    else
        lua_pushnil(L);
    return 1;
}

static const obstacle_handle *check_obstacle(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, 1, OBSTACLE_TYPE);
    bridge_world(L, self->bridge);
    bridge_charge(L, self->bridge, OBSTACLE_WORK);
    return self;
}

static int obstacle_move(lua_State *L) {
    const obstacle_handle *self = check_obstacle(L);
    skulk_shape shape = bridge_read_shape(L, self->bridge->up, 2, "the obstacle's shape");
    bridge_charge(L, self->bridge, shape.count * POINT_WORK);
    return bridge_answer(L, self->bridge, skulk_obstacle_move(self->bridge->world, self->id, shape));
}

static int obstacle_remove(lua_State *L) {
    const obstacle_handle *self = check_obstacle(L);
    return bridge_answer(L, self->bridge, skulk_obstacle_remove(self->bridge->world, self->id));
}

static int obstacle_tostring(lua_State *L) {
    const obstacle_handle *self = luaL_checkudata(L, 1, OBSTACLE_TYPE);
    lua_pushfstring(L, "obstacle #%I", (lua_Integer)self->id.serial);
    return 1;
}

// Pushes the method that the key names, unless that is `name`.
static bool push_method_unless(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    if (lua_rawequal(L, 2, 3)) return false;
    lua_pop(L, 1);
    lua_rawget(L, lua_upvalueindex(1));
    return true;
}

static int obstacle_index(lua_State *L) {
    const obstacle_handle *self = lua_touserdata(L, 1);
    if (!push_method_unless(L, "id")) lua_pushinteger(L, (lua_Integer)self->id.serial);
    return 1;
}

static int world_index(lua_State *L) {
    const bridge *side = lua_touserdata(L, 1);
    if (!push_method_unless(L, "time")) lua_pushnumber(L, skulk_world_time(bridge_world(L, side)));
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
                                       {"agent", world_agent},
                                       {"obstacle", world_obstacle},
                                       {"within", world_within},
                                       {"noise", world_noise},
                                       {"set_cost", world_set_cost},
                                       {"add_obstacle", world_add_obstacle},
                                       {0}};
    static const luaL_Reg obstacle_methods[] = {{"move", obstacle_move}, {"remove", obstacle_remove}, {0}};
    bridge_new_type(L, WORLD_TYPE, (const luaL_Reg[]){{"__tostring", world_tostring}, {0}});
    lua_newtable(L);
    stack_add_functions(L, methods);
    if (host_methods) luaL_setfuncs(L, host_methods, 0);
    lua_pushcclosure(L, world_index, 1);
    lua_setfield(L, -2, "__index");
    bridge_new_type(L, OBSTACLE_TYPE, (const luaL_Reg[]){{"__tostring", obstacle_tostring}, {0}});
    lua_newtable(L);
    stack_add_functions(L, obstacle_methods);
    lua_pushcclosure(L, obstacle_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 2);
    bridge_open_agents(L);

    lua_newtable(L);
    vector_open(L);
    bridge_add_shapes(L);
    lua_pushliteral(L, SKULK_VERSION);
    lua_setfield(L, -2, "version");
}
