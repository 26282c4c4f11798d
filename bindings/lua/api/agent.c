// Agents' handles: their fields, and the commands that take effect at once.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"

#include <string.h>

enum { FIELD_WORK = 4, COMMAND_WORK = 40, SIGHT_WORK = 200 };

agent_handle *bridge_to_agent(lua_State *L, const bridge *side, int index) {
    agent_handle *handle = luaL_testudata(L, index, AGENT_TYPE);
    if (handle && side && handle->bridge != side)
        luaL_error(L, "agent #%I is from another world", (lua_Integer)handle->id.serial);
    return handle;
}

agent_handle *bridge_check_agent(lua_State *L, const bridge *side, int index) {
    agent_handle *handle = bridge_to_agent(L, side, index);
    if (!handle) luaL_typeerror(L, index, index == 1 ? "agent (call it with a colon)" : "agent");
    bridge_world(L, handle->bridge);
    return handle;
}

static int agent_gc(lua_State *L) {
    agent_handle *handle = luaL_checkudata(L, 1, AGENT_TYPE);
    if (handle->is_held && handle->bridge->world) skulk_agent_let_go(handle->bridge->world, handle->id);
    handle->is_held = false;
    return 0;
}

static int agent_tostring(lua_State *L) {
    const agent_handle *self = luaL_checkudata(L, 1, AGENT_TYPE);
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    skulk_agent_read(self->bridge->world, self->id, &view);
    lua_pushfstring(L, "%s #%I",
                    view.behaviour ? view.behaviour
                    : view.tag     ? view.tag
                                   : "agent",
                    (lua_Integer)self->id.serial);
    return 1;
}

// Only Lua calls a metamethod, and only on its own type.
static const agent_handle *indexed(lua_State *L, const char **name) {
    if (lua_type(L, 2) != LUA_TSTRING)
        luaL_error(L, "an agent's fields have names, and this key is %s", check_describe(L, 2));
    *name = lua_tostring(L, 2);
    return lua_touserdata(L, 1);
}

// What a name means if the agent has no value for it.
static int index_missing(lua_State *L, const agent_handle *self, const char *name) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    if (strcmp(name, "world") == 0) bridge_push_world(L, self->bridge);
    if (strcmp(name, "exists") == 0) lua_pushboolean(L, false);
    if (strcmp(name, "id") == 0) lua_pushinteger(L, (lua_Integer)self->id.serial);
    return 1;
}

static int agent_index(lua_State *L) {
    const char *name;
    const agent_handle *self = indexed(L, &name);
    bridge *side = self->bridge;
    skulk_value value = {.kind = SKULK_NIL};
    if (side->world) {
        skulk_status status = (side->scripts ? skulk_engine_get : skulk_agent_get)(bridge_world(L, side),
                                                                                   self->id, name, &value);
        if (status != SKULK_GONE) bridge_try(L, side, status);
    }
    if (value.kind == SKULK_NIL) return index_missing(L, self, name);
    if (value.kind == SKULK_POINT) {
        vector_push_shared(L, side->up, value.as.point);
        return 1;
    }
    side->is_borrowing = true;
    convert_push(L, side, &value);
    side->is_borrowing = false;
    if (value.kind == SKULK_TABLE && side->scripts) {
        // From now on the field is this very table, so that what a script puts in it stays.
        size_t lent = objects_lent(side->scripts);
        skulk_engine_adopt(side->world, self->id, name, objects_lend(side->scripts, L, -1).as.object);
        objects_take_back(side->scripts, lent);
    }
    return 1;
}

static int agent_newindex(lua_State *L) {
    const char *name;
    const agent_handle *self = indexed(L, &name);
    const bridge *side = self->bridge;
    if (side->scripts) (strcmp(name, "radius") == 0 ? meter_charge_slow : meter_charge)(L, FIELD_WORK);
    size_t lent = objects_lent(side->scripts);
    skulk_value value = convert_field(L, side, 3, name);
    skulk_status status = skulk_agent_set(bridge_world(L, side), self->id, name, value);
    objects_take_back(side->scripts, lent);
    if (status != SKULK_GONE) bridge_try(L, side, status);
    return 0;
}

// The agent that a command is called on.
static const agent_handle *commanded(lua_State *L) {
    const agent_handle *self = bridge_check_agent(L, NULL, 1);
    bridge_charge(L, self->bridge, COMMAND_WORK);
    return self;
}

static skulk_vec point_argument(lua_State *L, const agent_handle *self, int index, const char *what) {
    return vector_check_point(L, self->bridge->up, index, what);
}

skulk_move bridge_read_move(lua_State *L, const agent_handle *self, skulk_move_kind kind, const char *what) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    const agent_handle *other = bridge_to_agent(L, self->bridge, 2);
    if (other)
        move.target = other->id;
    else
        move.point = point_argument(L, self, 2, what);
    return move;
}

static int agent_set_destination(lua_State *L) {
    const agent_handle *self = commanded(L);
    skulk_move move = bridge_read_move(L, self, SKULK_MOVE_TO, "the destination");
    return bridge_answer(L, self->bridge, skulk_agent_move(self->bridge->world, self->id, &move));
}

static int command(lua_State *L, skulk_status (*call)(skulk_world *world, skulk_agent agent)) {
    const agent_handle *self = commanded(L);
    return bridge_answer(L, self->bridge, call(self->bridge->world, self->id));
}

static int agent_stop(lua_State *L) { return command(L, skulk_agent_stop); }
static int agent_release(lua_State *L) { return command(L, skulk_agent_release); }
static int agent_remove(lua_State *L) { return command(L, skulk_agent_remove); }

static int agent_teleport(lua_State *L) {
    const agent_handle *self = commanded(L);
    skulk_vec to = point_argument(L, self, 2, "the point to teleport to");
    bridge_charge(L, self->bridge, SIGHT_WORK);
    return bridge_answer(L, self->bridge, skulk_agent_teleport(self->bridge->world, self->id, to));
}

static int agent_set_position(lua_State *L) {
    const agent_handle *self = commanded(L);
    skulk_vec position = point_argument(L, self, 2, "the position"), velocity, facing;
    bool has_velocity = !lua_isnoneornil(L, 3), has_facing = !lua_isnoneornil(L, 4);
    if (has_velocity) velocity = point_argument(L, self, 3, "the velocity");
    if (has_facing) facing = point_argument(L, self, 4, "the facing");
    return bridge_answer(L, self->bridge,
                         skulk_agent_set_position(self->bridge->world, self->id, position,
                                                  has_velocity ? &velocity : NULL,
                                                  has_facing ? &facing : NULL));
}

static int agent_face(lua_State *L) {
    const agent_handle *self = commanded(L);
    skulk_world *world = self->bridge->world;
    skulk_move toward = bridge_read_move(L, self, SKULK_MOVE_TO, "what to face");
    if (toward.target.serial != 0) {
        skulk_value position;
        skulk_status status = skulk_agent_get(world, toward.target, "position", &position);
        if (status != SKULK_OK) return bridge_answer(L, self->bridge, status);
        if (position.kind != SKULK_POINT) return luaL_error(L, "the agent to face has no body");
        toward.point = position.as.point;
    }
    return bridge_answer(L, self->bridge, skulk_agent_face(world, self->id, toward.point));
}

static int agent_distance(lua_State *L) {
    const agent_handle *self = commanded(L);
    skulk_world *world = self->bridge->world;
    skulk_move to = bridge_read_move(L, self, SKULK_MOVE_TO, "what to measure to");
    double distance;
    skulk_status status = to.target.serial != 0
                              ? skulk_agent_distance(world, self->id, to.target, &distance)
                              : skulk_agent_distance_to(world, self->id, to.point, &distance);
    if (status != SKULK_GONE) bridge_try(L, self->bridge, status);
    lua_pushnumber(L, distance);
    return 1;
}

static int ask(lua_State *L,
               skulk_status (*call)(skulk_world *world, skulk_agent agent, skulk_agent other, bool *out)) {
    const agent_handle *self = commanded(L), *other = bridge_check_agent(L, self->bridge, 2);
    bool answer;
    bridge_charge(L, self->bridge, SIGHT_WORK);
    skulk_status status = call(self->bridge->world, self->id, other->id, &answer);
    return bridge_answer(L, self->bridge, status == SKULK_OK && !answer ? SKULK_GONE : status);
}

static int agent_can_see(lua_State *L) { return ask(L, skulk_agent_can_see); }
static int agent_claim(lua_State *L) { return ask(L, skulk_agent_claim); }

static int post(lua_State *L, skulk_status (*call)(skulk_world *world, skulk_agent agent, const char *name,
                                                   skulk_value data)) {
    const agent_handle *self = commanded(L);
    const char *name = check_text(L, 2, "the event's name");
    lua_settop(L, 3);
    skulk_value data = convert_plain(L, self->bridge, 3, "the event's data");
    return bridge_answer(L, self->bridge, call(self->bridge->world, self->id, name, data));
}

static int agent_send(lua_State *L) { return post(L, skulk_agent_send); }
static int agent_emit(lua_State *L) { return post(L, skulk_agent_emit); }

static int agent_log(lua_State *L) {
    const agent_handle *self = commanded(L);
    const char *text = naming_push_joined(L, 2, self->bridge->scripts != NULL);
    return bridge_answer(L, self->bridge, skulk_agent_log(bridge_world(L, self->bridge), self->id, text));
}

static int agent_go(lua_State *L) {
    const agent_handle *self = commanded(L);
    return bridge_answer(L, self->bridge,
                         skulk_agent_go(self->bridge->world, self->id, check_text(L, 2, "the state")));
}

void bridge_open_agents(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__gc", agent_gc}, {"__tostring", agent_tostring}, {"__newindex", agent_newindex}, {0}};
    static const luaL_Reg methods[] = {{"set_destination", agent_set_destination},
                                       {"set_position", agent_set_position},
                                       {"stop", agent_stop},
                                       {"teleport", agent_teleport},
                                       {"face", agent_face},
                                       {"distance", agent_distance},
                                       {"can_see", agent_can_see},
                                       {"claim", agent_claim},
                                       {"release", agent_release},
                                       {"send", agent_send},
                                       {"emit", agent_emit},
                                       {"log", agent_log},
                                       {"go", agent_go},
                                       {"remove", agent_remove},
                                       {0}};
    bridge_new_type(L, AGENT_TYPE, metamethods);
    lua_newtable(L);
    stack_add_functions(L, methods);
    waiting_add_methods(L);
    lua_pushcclosure(L, agent_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
