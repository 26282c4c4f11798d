// Pushes, gazes, pace and flying; the options of moves; and sweeps, areas and positions.
#include "lua/api/tactics.h"

#include "lua/api/agent.h"
#include "lua/api/handles.h"
#include "lua/api/vector.h"
#include "lua/api/world.h"
#include "lua/common/check.h"

// What calls cost a script: a command, a question about the level, and each body in a list of positions.
enum { COMMAND_WORK = 100, QUERY_WORK = 200, POSITION_WORK = 8 };

// The options of moves

static void read_circle(lua_State *L, skulk_move_options *options) {
    double circle = check_number(L, -1, "\"circle\"");
    if (circle != 1 && circle != -1 && circle != 0)
        luaL_error(L, "\"circle\" is %s; expected 1 or -1, or 0 for none", luaL_tolstring(L, -1, NULL));
    options->circle = (int)circle;
}

skulk_move_options tactics_read_move_options(lua_State *L, const agent_handle *self, int index,
                                             const char *move, const char *const *known) {
    skulk_move_options options;
    skulk_move_options_init(&options);

    // Edition 1 ignored any further argument, so there only a table is taken for options.
    if (lua_isnoneornil(L, index) || (!lua_istable(L, index) && self->bridge->edition < 2)) return options;
    check_keys(L, index, lua_pushfstring(L, "the options of %s", move), known);

    if (check_push_option(L, index, "speed", LUA_TNONE)) {
        options.speed = agent_read_amount(L, self->bridge, self->id, -1, "\"speed\"");
        if (options.speed == 0) luaL_error(L, "\"speed\" is 0; expected a number above 0");
    }
    if (check_push_option(L, index, "stop_distance", LUA_TNONE))
        options.stop_distance = agent_read_amount(L, self->bridge, self->id, -1, "\"stop_distance\"");
    if (check_push_option(L, index, "pause", LUA_TNONE))
        options.pause = agent_read_amount(L, self->bridge, self->id, -1, "\"pause\"");
    if (check_push_option(L, index, "circle", LUA_TNONE)) read_circle(L, &options);

    options.pass = check_push_flag(L, index, "pass");
    options.back_and_forth = check_push_flag(L, index, "back_and_forth");
    return options;
}

// The methods of agents

enum { ARGUMENT_INDEX = 2 };

static const agent_handle *begin_command(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    bridge_charge(L, self->bridge, COMMAND_WORK);
    return self;
}

static int agent_push(lua_State *L) {
    enum { VELOCITY = 2, SECONDS };
    const agent_handle *self = begin_command(L);
    bridge *bridge = self->bridge;
    skulk_vec velocity = vector_check_point(L, bridge->up, VELOCITY, "the velocity");
    double seconds = agent_read_amount(L, bridge, self->id, SECONDS, "the push's time");
    return bridge_return_status(L, bridge, skulk_agent_push(bridge->world, self->id, velocity, seconds));
}

static int agent_look_at(lua_State *L) {
    const agent_handle *self = begin_command(L);
    skulk_value what = skulk_nil();
    if (!lua_isnoneornil(L, ARGUMENT_INDEX)) {
        skulk_move toward = agent_read_move(L, self, ARGUMENT_INDEX, SKULK_MOVE_TO, "what to look at");
        what = toward.target.serial != 0 ? skulk_agent_value(toward.target) : skulk_point(toward.point);
    }
    return bridge_return_status(L, self->bridge, skulk_agent_look_at(self->bridge->world, self->id, what));
}

static int agent_set_pace(lua_State *L) {
    enum { PACE = 2, SECONDS };
    const agent_handle *self = begin_command(L);
    bridge *bridge = self->bridge;
    lua_settop(L, SECONDS);

    double pace = agent_read_amount(L, bridge, self->id, PACE, "the pace");
    if (lua_isnil(L, SECONDS))
        return bridge_return_status(L, bridge, skulk_agent_set_pace(bridge->world, self->id, pace));

    double seconds = agent_read_amount(L, bridge, self->id, SECONDS, "the pace's time");
    return bridge_return_status(L, bridge, skulk_agent_set_pace_for(bridge->world, self->id, pace, seconds));
}

static int agent_set_flying(lua_State *L) {
    const agent_handle *self = begin_command(L);
    bridge *bridge = self->bridge;
    if (!lua_isboolean(L, ARGUMENT_INDEX))
        luaL_error(L, "whether it flies is %s; expected true or false", check_describe(L, ARGUMENT_INDEX));

    // One that lands may have to search far for a place.
    bridge_charge_slow(L, bridge, QUERY_WORK);
    bool is_flying = lua_toboolean(L, ARGUMENT_INDEX);
    return bridge_return_status(L, bridge, skulk_agent_set_flying(bridge->world, self->id, is_flying));
}

const luaL_Reg TACTICS_AGENT_METHODS[] = {{"push", agent_push},
                                          {"look_at", agent_look_at},
                                          {"set_pace", agent_set_pace},
                                          {"set_flying", agent_set_flying},
                                          {0}};

// The methods of worlds

static bridge *begin_query(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_charge_slow(L, bridge, QUERY_WORK);
    return bridge;
}

static int world_sweep(lua_State *L) {
    enum { FROM = 2, TO, RADIUS };
    const bridge *bridge = begin_query(L);
    skulk_vec from = vector_check_point(L, bridge->up, FROM, "\"from\"");
    skulk_vec to = vector_check_point(L, bridge->up, TO, "\"to\"");
    double radius = world_read_radius(L, RADIUS);

    bool is_stopped;
    skulk_vec end;
    bridge_try(L, bridge, skulk_world_sweep(bridge->world, from, to, radius, &is_stopped, &end));
    if (is_stopped)
        vector_push(L, bridge->up, end);
    else
        lua_pushnil(L);
    return 1;
}

static int world_area_at(lua_State *L) {
    const bridge *bridge = begin_query(L);
    skulk_vec point = vector_check_point(L, bridge->up, ARGUMENT_INDEX, "the point");

    const char *name;
    bridge_try(L, bridge, skulk_world_area_at(bridge->world, point, &name));
    lua_pushstring(L, name);
    return 1;
}

// Room for ids and positions. It is kept from call to call, so that a call in each frame makes no garbage.
typedef struct position_buffer {
    size_t capacity;
    skulk_vec *positions;
    skulk_agent ids[];
} position_buffer;

static const char POSITION_BUFFER_KEY = 0;

// Takes the buffer from the registry, or makes a larger one, and leaves it on top. A finalizer that asks for
// positions meanwhile then gets one of its own.
static position_buffer *push_buffer(lua_State *L, size_t capacity) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &POSITION_BUFFER_KEY);
    position_buffer *buffer = lua_touserdata(L, -1);
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &POSITION_BUFFER_KEY);
    if (buffer && buffer->capacity >= capacity) return buffer;

    lua_pop(L, 1);
    capacity += capacity / 4;
    buffer = lua_newuserdatauv(L, sizeof *buffer + capacity * (sizeof(skulk_agent) + sizeof(skulk_vec)), 0);
    buffer->capacity = capacity;
    buffer->positions = (skulk_vec *)(buffer->ids + capacity);
    return buffer;
}

static void fill_positions(lua_State *L, int table, const position_buffer *buffer, size_t count) {
    lua_Integer last = 0;
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)buffer->ids[i].serial);
        lua_rawseti(L, table, ++last);

        const double coordinates[] = {buffer->positions[i].x, buffer->positions[i].y, buffer->positions[i].z};
        for (size_t axis = 0; axis < COUNT_OF(coordinates); axis++) {
            lua_pushnumber(L, coordinates[axis]);
            lua_rawseti(L, table, ++last);
        }
    }

    // Drop what an earlier call has left beyond the end.
    for (lua_Integer i = last + 1; lua_rawgeti(L, table, i) != LUA_TNIL; i++) {
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawseti(L, table, i);
    }
    lua_pop(L, 1);
}

static int world_positions(lua_State *L) {
    enum { TAG = 2, INTO, NUMBERS_PER_BODY = 4 };
    const bridge *bridge = begin_query(L);
    const char *tag = lua_isnoneornil(L, TAG) ? NULL : check_text(L, TAG, "the tag");
    lua_settop(L, INTO);
    if (!lua_isnil(L, INTO) && !lua_istable(L, INTO))
        luaL_error(L, "what to fill is %s; expected a table", check_describe(L, INTO));

    // Making a larger buffer may run a host's finalizer, so the question is repeated until its answer fits.
    const position_buffer *buffer;
    size_t count = 0;
    do {
        lua_settop(L, INTO);
        position_buffer *room = push_buffer(L, count);
        bridge_try(L, bridge,
                   skulk_world_tagged_positions(bridge_world(L, bridge), tag, room->ids, room->positions,
                                                room->capacity, &count));
        buffer = room;
    } while (count > buffer->capacity);
    bridge_charge(L, bridge, count * POSITION_WORK);

    if (lua_isnil(L, INTO)) {
        lua_createtable(L, (int)(count * NUMBERS_PER_BODY), 0);
        lua_replace(L, INTO);
    }
    fill_positions(L, INTO, buffer, count);

    // A script pays for what it allocates, which must not depend on what was asked before a save.
    if (bridge_is_for_scripts(bridge))
        lua_pop(L, 1);
    else
        lua_rawsetp(L, LUA_REGISTRYINDEX, &POSITION_BUFFER_KEY);
    return 1;
}

const luaL_Reg TACTICS_WORLD_METHODS[] = {
    {"sweep", world_sweep}, {"area_at", world_area_at}, {"positions", world_positions}, {0}};
