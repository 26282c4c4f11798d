// The methods of worlds' handles that scripts and hosts share. host/module.c adds those of a host alone.
#include "lua/api/world.h"

#include "lua/api/convert.h"
#include "lua/api/edits.h"
#include "lua/api/handles.h"
#include "lua/api/obstacle.h"
#include "lua/api/paths.h"
#include "lua/api/points.h"
#include "lua/api/request.h"
#include "lua/api/senses.h"
#include "lua/api/tactics.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

#include <skulk/senses.h>

// What calls cost a script, in instructions that take about as long.
enum {
    NO_WORK = 0,
    FOUND_AGENT_WORK = 16,
    QUERY_WORK = 200,
    SPAWN_WORK = 200,
    PATH_WORK = 5000,
    FAILED_LOAD_WORK = 1000000 // For spawning a behaviour whose file has an error.
};

// Every method starts here: it gives the bridge that the method is called on, and charges for the call.
static bridge *begin_method(lua_State *L, uint64_t work) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_charge_slow(L, bridge, work);
    return bridge;
}

// Spawning

void world_read_spawn(lua_State *L, bridge *bridge, int index, skulk_spawn *out) {
    int top = lua_gettop(L);
    int table = lua_absindex(L, index);
    if (!lua_istable(L, table)) luaL_error(L, "the spawn is %s; expected a table", check_describe(L, table));
    skulk_spawn_init(out);

    out->has_body = check_push_option(L, table, "at", LUA_TNONE);
    if (out->has_body) out->at = vector_check_point(L, bridge->up, -1, "\"at\"");
    if (check_push_option(L, table, "tag", LUA_TNONE)) out->tag = check_text(L, -1, "\"tag\"");
    if (check_push_option(L, table, "behaviour", LUA_TNONE))
        out->behaviour = check_text(L, -1, "\"behaviour\"");
    if (check_push_option(L, table, "behavior", LUA_TSTRING) && !out->behaviour)
        luaL_error(L, "the spawn has the key \"behavior\" (did you mean \"behaviour\"?)");
    lua_settop(L, top);

    // Every other key is a field.
    out->fields = convert_fields(L, bridge, table, NAME_LIST("at", "behaviour", "tag"), &out->field_count);
}

static int world_spawn(lua_State *L) {
    enum { SPAWN = 2 };
    bridge *bridge = begin_method(L, SPAWN_WORK);
    uint32_t loan_count = objects_loan_count(bridge->objects);
    skulk_spawn spawn;
    world_read_spawn(L, bridge, SPAWN, &spawn);
    if (spawn.behaviour) bridge_count_spawn(L, bridge);

    skulk_agent agent;
    skulk_status status = skulk_agent_spawn(bridge->world, &spawn, &agent);
    objects_end_loans(bridge->objects, loan_count);
    if (status == SKULK_BAD_DATA) bridge_charge(L, bridge, FAILED_LOAD_WORK);
    bridge_try(L, bridge, status);

    handles_push_agent(L, bridge, agent);
    return 1;
}

// Questions about the level

double world_read_radius(lua_State *L, int index) {
    if (lua_isnoneornil(L, index)) return 0;
    if (!lua_istable(L, index)) return check_non_negative(L, index, "the radius");

    check_keys(L, index, "the options", NAME_LIST("radius"));
    return check_push_option(L, index, "radius", LUA_TNONE) ? check_non_negative(L, -1, "\"radius\"") : 0;
}

static int world_path(lua_State *L) {
    bridge *bridge = begin_method(L, PATH_WORK);
    path_arguments asked = paths_read_arguments(L, bridge);

    const skulk_path *path;
    bridge_try(L, bridge, skulk_world_path(bridge->world, asked.from, asked.to, &asked.options, &path));
    paths_push(L, bridge, path);
    return 1;
}

// For scripts, engine/waiting.c puts a method that waits in its place.
static int world_request_path(lua_State *L) {
    request_open(L, begin_method(L, NO_WORK));
    return 1;
}

static int world_snap(lua_State *L) {
    enum { POINT = 2, RADIUS };
    const bridge *bridge = begin_method(L, QUERY_WORK);
    skulk_vec point = vector_check_point(L, bridge->up, POINT, "the point");
    double radius = world_read_radius(L, RADIUS);

    skulk_vec snapped;
    bridge_try(L, bridge, skulk_world_snap(bridge->world, point, radius, &snapped));
    vector_push(L, bridge->up, snapped);
    return 1;
}

static int world_random_point(lua_State *L) {
    enum { RADIUS = 2 };
    bridge *bridge = begin_method(L, QUERY_WORK);
    if (points_are_options(L, bridge, RADIUS)) return points_pick(L, bridge, RADIUS);
    double radius = world_read_radius(L, RADIUS);

    skulk_vec point;
    bridge_try(L, bridge, skulk_world_random_point(bridge->world, radius, &point));
    vector_push(L, bridge->up, point);
    return 1;
}

static int world_raycast(lua_State *L) {
    enum { FROM = 2, TO };
    const bridge *bridge = begin_method(L, QUERY_WORK);
    skulk_vec from = vector_check_point(L, bridge->up, FROM, "\"from\"");
    skulk_vec to = vector_check_point(L, bridge->up, TO, "\"to\"");

    bool is_blocked;
    skulk_vec hit = to;
    bridge_try(L, bridge, skulk_world_raycast(bridge->world, from, to, &is_blocked, &hit));
    if (is_blocked)
        vector_push(L, bridge->up, hit);
    else
        lua_pushnil(L);
    return 1;
}

static int world_bounds(lua_State *L) {
    const bridge *bridge = begin_method(L, NO_WORK);
    skulk_vec low;
    skulk_vec high;
    bridge_try(L, bridge, skulk_world_bounds(bridge->world, &low, &high));

    vector_push(L, bridge->up, low);
    vector_push(L, bridge->up, high);
    return 2;
}

// Finding agents

typedef struct agent_query {
    const tag_argument *tags; // NULL for any.
    const skulk_vec *centre;  // NULL for everywhere.
    double radius;
} agent_query;

// Fills in up to `capacity` agents, and gives how many there are in all.
static size_t run_query(lua_State *L, const bridge *bridge, const agent_query *query, skulk_agent *agents,
                        size_t capacity) {
    skulk_world *world = bridge_world(L, bridge);
    size_t count = 0;
    const tag_argument *tags = query->tags;
    skulk_status status;
    if (query->centre && tags)
        status = skulk_world_within_any(world, *query->centre, query->radius, tags->items, tags->count,
                                        agents, capacity, &count);
    else if (query->centre)
        status = skulk_world_within(world, *query->centre, query->radius, NULL, agents, capacity, &count);
    else if (tags)
        status = skulk_world_find_any(world, tags->items, tags->count, agents, capacity, &count);
    else
        status = skulk_world_find(world, NULL, agents, capacity, &count);

    bridge_try(L, bridge, status);
    return count;
}

// Returns a list of the agents to Lua.
static int return_agents(lua_State *L, bridge *bridge, const agent_query *query) {
    // Most answers fit on the C stack. Making a larger buffer may run a host's finalizer, which may spawn, so
    // the query is repeated until its answer fits.
    enum { USUAL_CAPACITY = 256 };
    skulk_agent usual_buffer[USUAL_CAPACITY];
    skulk_agent *agents = usual_buffer;
    size_t capacity = USUAL_CAPACITY;
    size_t count = run_query(L, bridge, query, agents, capacity);
    while (count > capacity) {
        capacity = count;
        agents = lua_newuserdatauv(L, capacity * sizeof *agents, 0);
        count = run_query(L, bridge, query, agents, capacity);
    }
    bridge_charge(L, bridge, count * FOUND_AGENT_WORK);

    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        handles_push_agent(L, bridge, agents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// Gives `storage`, filled in; or NULL if the argument is absent.
static const tag_argument *optional_tags(lua_State *L, int index, tag_argument *storage) {
    if (lua_isnoneornil(L, index)) return NULL;
    senses_read_tags(L, index, "the tag", storage);
    return storage;
}

static int world_find(lua_State *L) {
    enum { TAG = 2 };
    bridge *bridge = begin_method(L, NO_WORK);
    tag_argument tags;
    agent_query query = {.tags = optional_tags(L, TAG, &tags)};
    return return_agents(L, bridge, &query);
}

static int world_within(lua_State *L) {
    enum { CENTRE = 2, RADIUS, TAG };
    bridge *bridge = begin_method(L, QUERY_WORK);
    skulk_vec centre = vector_check_point(L, bridge->up, CENTRE, "the point");
    double radius = check_non_negative(L, RADIUS, "the radius");

    tag_argument tags;
    agent_query query = {.tags = optional_tags(L, TAG, &tags), .centre = &centre, .radius = radius};
    return return_agents(L, bridge, &query);
}

uint64_t world_check_serial(lua_State *L) {
    enum { ID = 2 };
    if (!lua_isinteger(L, ID)) luaL_error(L, "the id is %s; expected an integer", check_describe(L, ID));
    return (uint64_t)lua_tointeger(L, ID);
}

static int world_agent(lua_State *L) {
    bridge *bridge = begin_method(L, NO_WORK);
    skulk_agent agent = {0};
    skulk_status status = skulk_world_agent(bridge->world, world_check_serial(L), &agent);
    if (status != SKULK_NOT_FOUND) bridge_try_unless_gone(L, bridge, status);

    handles_push_agent(L, bridge, agent);
    return 1;
}

static int world_obstacle(lua_State *L) {
    bridge *bridge = begin_method(L, NO_WORK);
    skulk_obstacle obstacle;
    if (skulk_world_obstacle(bridge->world, world_check_serial(L), &obstacle) == SKULK_OK)
        handles_push_obstacle(L, bridge, obstacle);
    else
        lua_pushnil(L);
    return 1;
}

// Changing the world

static int world_set_cost(lua_State *L) {
    enum { NAME = 2, COST };
    bridge *bridge = begin_method(L, LEVEL_EDIT_WORK);
    const char *name = check_text(L, NAME, "the name of the area or link");

    lua_settop(L, COST);
    skulk_value cost = convert_plain(L, bridge, COST, "the cost");
    return bridge_return_status(L, bridge, skulk_world_set_cost(bridge->world, name, cost));
}

static int world_add_obstacle(lua_State *L) {
    enum { SHAPE = 2 };
    obstacle_add(L, begin_method(L, LEVEL_EDIT_WORK), SHAPE);
    return 1;
}

// The type

static int world_index(lua_State *L) {
    const bridge *bridge = lua_touserdata(L, SELF_INDEX);
    if (userdata_key_is(L, "time"))
        lua_pushnumber(L, skulk_world_time(bridge_world(L, bridge)));
    else if (userdata_key_is(L, "dt"))
        lua_pushnumber(L, skulk_world_dt(bridge_world(L, bridge)));
    else
        userdata_push_method(L);
    return 1;
}

static int world_tostring(lua_State *L) {
    lua_pushliteral(L, "world");
    return 1;
}

void world_define_type(lua_State *L, const luaL_Reg *more_methods) {
    static const luaL_Reg metamethods[] = {{"__tostring", world_tostring}, {0}};
    static const luaL_Reg methods[] = {{"spawn", world_spawn},
                                       {"path", world_path},
                                       {"request_path", world_request_path},
                                       {"snap", world_snap},
                                       {"random_point", world_random_point},
                                       {"raycast", world_raycast},
                                       {"bounds", world_bounds},
                                       {"find", world_find},
                                       {"agent", world_agent},
                                       {"obstacle", world_obstacle},
                                       {"within", world_within},
                                       {"noise", senses_noise},
                                       {"set_cost", world_set_cost},
                                       {"add_obstacle", world_add_obstacle},
                                       {0}};
    userdata_define(L, &(userdata_type){.name = WORLD_TYPE,
                                        .metamethods = metamethods,
                                        .methods = methods,
                                        .more_methods = more_methods,
                                        .index = world_index});
    userdata_add_methods(L, WORLD_TYPE, TACTICS_WORLD_METHODS);
    userdata_add_methods(L, WORLD_TYPE, EDITS_WORLD_METHODS);
}
