// The fields and methods of agents' handles. The methods that wait are in engine/waiting.c.
#include "lua/api/agent.h"

#include "lua/api/convert.h"
#include "lua/api/debugging.h"
#include "lua/api/edition.h"
#include "lua/api/handles.h"
#include "lua/api/senses.h"
#include "lua/api/slots.h"
#include "lua/api/tactics.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/guard/naming.h"

#include <skulk/senses.h>
#include <stdio.h>
#include <string.h>

// What calls cost a script: setting a field, any method, and more for a method that searches the level.
enum { SET_FIELD_WORK = 4, METHOD_WORK = 40, LEVEL_QUERY_WORK = 200 };

// Room for the longest name of a tag or a behaviour.
enum { NAME_SIZE = 256 };

// Metamethods

static int agent_gc(lua_State *L) {
    agent_handle *self = luaL_checkudata(L, SELF_INDEX, AGENT_TYPE);
    if (self->is_held && self->bridge->world) skulk_agent_let_go(self->bridge->world, self->id);
    self->is_held = false;
    return 0;
}

static int agent_tostring(lua_State *L) {
    const agent_handle *self = luaL_checkudata(L, SELF_INDEX, AGENT_TYPE);
    skulk_value name = skulk_nil();
    skulk_agent_get(self->bridge->world, self->id, "behaviour", &name);
    if (name.kind != SKULK_STRING) skulk_agent_get(self->bridge->world, self->id, "tag", &name);

    // A host's finalizer may change the tag while Lua makes the string.
    char text[NAME_SIZE];
    snprintf(text, sizeof text, "%s", name.kind == SKULK_STRING ? name.as.string.text : "agent");
    lua_pushfstring(L, "%s #%I", text, (lua_Integer)self->id.serial);
    return 1;
}

static const char *check_field_name(lua_State *L) {
    if (lua_type(L, KEY_INDEX) != LUA_TSTRING)
        luaL_error(L, "an agent's fields have names, and this key is %s", check_describe(L, KEY_INDEX));
    return lua_tostring(L, KEY_INDEX);
}

// Whether reading the field needs bodies to be where their latest radii put them.
static bool depends_on_places(const char *name) {
    return strcmp(name, "position") == 0 || strcmp(name, "last_seen") == 0;
}

// Gives nil if the agent is gone, or its world is closed.
static skulk_value get_field(lua_State *L, const agent_handle *self, const char *name) {
    const bridge *bridge = self->bridge;
    skulk_value value = {.kind = SKULK_NIL};
    if (!bridge->world) return value;

    // Most reads leave a run of radii under way, since a loop that grows a body reads as it goes.
    const resizing *resizing = bridge->resizing;
    bool keeps_resizing = resizing && resizing->agent.serial != 0 && !depends_on_places(name);
    bool has_later_radius = keeps_resizing && resizing->radius.kind != SKULK_NIL;
    if (has_later_radius && resizing_is_of(resizing, self->id) && strcmp(name, "radius") == 0)
        return resizing->radius;

    // Scripts get objects as they are, and hosts get copies.
    skulk_world *world = keeps_resizing ? bridge->world : bridge_world(L, bridge);
    skulk_status status = bridge_is_for_scripts(bridge) ? skulk_engine_get(world, self->id, name, &value)
                                                        : skulk_agent_get(world, self->id, name, &value);
    bridge_try_unless_gone(L, bridge, status);
    return value;
}

// Leaves on top what a name means when the agent has no value for it: a method, one of three names that every
// handle knows, or nil.
static void push_fallback(lua_State *L, const agent_handle *self, const char *name) {
    int type = userdata_push_method(L);
    if (type == LUA_TTABLE) edition_resolve_mark(L, self);
    if (type != LUA_TNIL) return;

    if (strcmp(name, "world") == 0)
        handles_push_world(L, self->bridge);
    else if (strcmp(name, "exists") == 0)
        lua_pushboolean(L, false);
    else if (strcmp(name, "id") == 0)
        lua_pushinteger(L, (lua_Integer)self->id.serial);
}

// Makes the table on top the field's value, in place of the core's copy, so that what a script puts in it
// stays.
static void adopt_table(lua_State *L, const agent_handle *self, const char *name) {
    object_table *objects = self->bridge->objects;
    uint32_t loan_count = objects_loan_count(objects);
    skulk_value table = objects_lend(objects, L, -1);
    skulk_engine_adopt(self->bridge->world, self->id, name, table.as.object);
    objects_end_loans(objects, loan_count);
}

static int agent_index(lua_State *L) {
    const char *name = check_field_name(L);
    const agent_handle *self = lua_touserdata(L, SELF_INDEX);
    bridge *bridge = self->bridge;
    skulk_value value = get_field(L, self, name);

    // A debugger's read must neither fill the cache of vectors nor adopt a table.
    bool is_looking = bridge_is_for_scripts(bridge) && bridge->guard->is_looking;

    if (value.kind == SKULK_NIL) {
        push_fallback(L, self, name);
    } else if (is_looking) {
        convert_push(L, bridge, &value);
    } else if (value.kind == SKULK_POINT) {
        vector_push_cached(L, bridge->up, value.as.point);
    } else {
        bridge->is_borrowing = true;
        convert_push(L, bridge, &value);
        bridge->is_borrowing = false;
        if (value.kind == SKULK_TABLE && bridge_is_for_scripts(bridge)) adopt_table(L, self, name);
    }
    return 1;
}

static bool defer_radius(lua_State *L, const agent_handle *self) {
    resizing *resizing = self->bridge->resizing;
    skulk_value radius;
    if (!resizing || !stack_view_scalar(L, VALUE_INDEX, &radius)) return false;
    return resizing_defer(resizing, self->id, radius);
}

static int agent_newindex(lua_State *L) {
    const char *name = check_field_name(L);
    const agent_handle *self = lua_touserdata(L, SELF_INDEX);
    bridge *bridge = self->bridge;
    bridge_charge(L, bridge, SET_FIELD_WORK);

    // A body with a new radius may have to search far for a place.
    bool is_radius = strcmp(name, "radius") == 0;
    if (is_radius) {
        if (defer_radius(L, self)) return 0;
        bridge_charge_slow(L, bridge, 0);
    }

    uint32_t loan_count = objects_loan_count(bridge->objects);
    skulk_value value = convert_field(L, bridge, VALUE_INDEX, name);
    skulk_status status = skulk_agent_set(bridge_world(L, bridge), self->id, name, value);
    objects_end_loans(bridge->objects, loan_count);
    bridge_try_unless_gone(L, bridge, status);

    bool has_set_radius = is_radius && status == SKULK_OK && value.kind != SKULK_NIL;
    if (has_set_radius && bridge->resizing) resizing_begin(bridge->resizing, self->id);
    return 0;
}

// Methods. Most take one argument after the agent.

enum { ARGUMENT_INDEX = 2 };

// Every method starts here: it gives the agent that the method is called on, and charges for the call.
static const agent_handle *begin_method(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    bridge_charge(L, self->bridge, METHOD_WORK);
    return self;
}

skulk_move agent_read_move(lua_State *L, const agent_handle *self, int index, skulk_move_kind kind,
                           const char *what) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;

    const agent_handle *target = handles_to_agent(L, self->bridge, index);
    if (target)
        move.target = target->id;
    else
        move.point = vector_check_point(L, self->bridge->up, index, what);
    return move;
}

double agent_read_amount(lua_State *L, bridge *bridge, skulk_agent agent, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) return check_non_negative(L, index, what);

    const char *name = lua_tostring(L, index);
    skulk_value value;
    skulk_engine_get(bridge_world(L, bridge), agent, name, &value);

    const char *what_field = lua_pushfstring(L, "%s, the field \"%s\",", what, name);
    convert_push(L, bridge, &value);
    return check_non_negative(L, -1, what_field);
}

static int agent_set_destination(lua_State *L) {
    const agent_handle *self = begin_method(L);
    skulk_move move = agent_read_move(L, self, ARGUMENT_INDEX, SKULK_MOVE_TO, "the destination");
    skulk_move_options options = tactics_read_move_options(L, self, ARGUMENT_INDEX + 1, "set_destination",
                                                           NAME_LIST("speed", "stop_distance", "pass"));
    skulk_status status = skulk_agent_move_with(self->bridge->world, self->id, &move, &options);
    return bridge_return_status(L, self->bridge, status);
}

static int run_command(lua_State *L, skulk_status (*command)(skulk_world *world, skulk_agent agent)) {
    const agent_handle *self = begin_method(L);
    return bridge_return_status(L, self->bridge, command(self->bridge->world, self->id));
}

static int agent_stop(lua_State *L) { return run_command(L, skulk_agent_stop); }
static int agent_release(lua_State *L) { return run_command(L, skulk_agent_release); }
static int agent_remove(lua_State *L) { return run_command(L, skulk_agent_remove); }

static int agent_teleport(lua_State *L) {
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    skulk_vec point = vector_check_point(L, bridge->up, ARGUMENT_INDEX, "the point to teleport to");

    bridge_charge(L, bridge, LEVEL_QUERY_WORK);
    return bridge_return_status(L, bridge, skulk_agent_teleport(bridge->world, self->id, point));
}

// Gives `storage`, filled in; or NULL if the argument is absent.
static const skulk_vec *optional_point(lua_State *L, skulk_up up, int index, const char *what,
                                       skulk_vec *storage) {
    if (lua_isnoneornil(L, index)) return NULL;
    *storage = vector_check_point(L, up, index, what);
    return storage;
}

static int agent_set_position(lua_State *L) {
    enum { POSITION = 2, VELOCITY, FACING };
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;

    skulk_vec velocity_storage;
    skulk_vec facing_storage;
    skulk_vec position = vector_check_point(L, bridge->up, POSITION, "the position");
    const skulk_vec *velocity = optional_point(L, bridge->up, VELOCITY, "the velocity", &velocity_storage);
    const skulk_vec *facing = optional_point(L, bridge->up, FACING, "the facing", &facing_storage);

    skulk_status status = skulk_agent_set_position(bridge->world, self->id, position, velocity, facing);
    return bridge_return_status(L, bridge, status);
}

static int agent_face(lua_State *L) {
    const agent_handle *self = begin_method(L);
    skulk_world *world = self->bridge->world;
    skulk_move toward = agent_read_move(L, self, ARGUMENT_INDEX, SKULK_MOVE_TO, "what to face");

    if (toward.target.serial != 0) {
        skulk_value position;
        skulk_status status = skulk_agent_get(world, toward.target, "position", &position);
        if (status != SKULK_OK) return bridge_return_status(L, self->bridge, status);
        if (position.kind != SKULK_POINT) return luaL_error(L, "the agent to face has no body");
        toward.point = position.as.point;
    }
    return bridge_return_status(L, self->bridge, skulk_agent_face(world, self->id, toward.point));
}

static int agent_distance(lua_State *L) {
    const agent_handle *self = begin_method(L);
    skulk_world *world = self->bridge->world;
    skulk_move to = agent_read_move(L, self, ARGUMENT_INDEX, SKULK_MOVE_TO, "what to measure to");

    // The core gives a distance for a removed agent too.
    double distance;
    skulk_status status = to.target.serial != 0
                              ? skulk_agent_distance(world, self->id, to.target, &distance)
                              : skulk_agent_distance_to(world, self->id, to.point, &distance);
    bridge_try_unless_gone(L, self->bridge, status);
    return stack_return_number(L, distance);
}

typedef skulk_status pair_query(skulk_world *world, skulk_agent agent, skulk_agent other, bool *out);

// Asks something about two agents. The answer is false if either is gone.
static int ask_about_other(lua_State *L, pair_query *query) {
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    const agent_handle *other = handles_check_agent(L, bridge, ARGUMENT_INDEX);
    bridge_charge(L, bridge, LEVEL_QUERY_WORK);

    bool answer;
    skulk_status status = query(bridge->world, self->id, other->id, &answer);
    bridge_try_unless_gone(L, bridge, status);
    lua_pushboolean(L, status == SKULK_OK && answer);
    return 1;
}

static int agent_can_see(lua_State *L) {
    bool is_point = lua_istable(L, ARGUMENT_INDEX) || luaL_testudata(L, ARGUMENT_INDEX, VECTOR_TYPE);
    if (!is_point) return ask_about_other(L, skulk_agent_can_see);

    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    if (!edition_has_new_names(self))
        return luaL_error(L, "can_see takes an agent; it takes a point too with `edition = 2`");

    skulk_vec point = vector_check_point(L, bridge->up, ARGUMENT_INDEX, "the point to see");
    bridge_charge(L, bridge, LEVEL_QUERY_WORK);

    bool is_seen = false;
    bridge_try_unless_gone(L, bridge, skulk_agent_can_see_point(bridge->world, self->id, point, &is_seen));
    lua_pushboolean(L, is_seen);
    return 1;
}

static int agent_claim(lua_State *L) { return ask_about_other(L, skulk_agent_claim); }

typedef skulk_status event_sender(skulk_world *world, skulk_agent agent, const char *name, skulk_value data);

static int post_event(lua_State *L, event_sender *send) {
    enum { NAME = 2, DATA };
    const agent_handle *self = begin_method(L);
    const char *name = check_text(L, NAME, "the event's name");

    lua_settop(L, DATA);
    skulk_value data = convert_plain(L, self->bridge, DATA, "the event's data");
    return bridge_return_status(L, self->bridge, send(self->bridge->world, self->id, name, data));
}

static int agent_send(lua_State *L) { return post_event(L, skulk_agent_send); }
static int agent_emit(lua_State *L) { return post_event(L, skulk_agent_emit); }

static int agent_log(lua_State *L) {
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    const char *text = naming_push_joined(L, ARGUMENT_INDEX, bridge_is_for_scripts(bridge));

    // A host's `__tostring` may have closed the world meanwhile.
    skulk_world *world = bridge_world(L, bridge);
    return bridge_return_status(L, bridge, skulk_agent_log(world, self->id, text));
}

static int agent_go(lua_State *L) {
    const agent_handle *self = begin_method(L);
    const char *state = check_text(L, ARGUMENT_INDEX, "the state");
    return bridge_return_status(L, self->bridge, skulk_agent_go(self->bridge->world, self->id, state));
}

void agent_define_type(lua_State *L, const luaL_Reg *more_methods) {
    static const luaL_Reg metamethods[] = {
        {"__gc", agent_gc}, {"__tostring", agent_tostring}, {"__newindex", agent_newindex}, {0}};
    static const luaL_Reg methods[] = {{"set_destination", agent_set_destination},
                                       {"set_position", agent_set_position},
                                       {"stop", agent_stop},
                                       {"teleport", agent_teleport},
                                       {"face", agent_face},
                                       {"distance", agent_distance},
                                       {"can_see", agent_can_see},
                                       {"recall", senses_recall},
                                       {"tell", senses_tell},
                                       {"heard", senses_heard},
                                       {"claim", agent_claim},
                                       {"release", agent_release},
                                       {"send", agent_send},
                                       {"emit", agent_emit},
                                       {"log", agent_log},
                                       {"go", agent_go},
                                       {"remove", agent_remove},
                                       {0}};
    userdata_define(L, &(userdata_type){.name = AGENT_TYPE,
                                        .metamethods = metamethods,
                                        .methods = methods,
                                        .more_methods = more_methods,
                                        .index = agent_index});
    userdata_add_methods(L, AGENT_TYPE, SLOT_METHODS);
    userdata_add_methods(L, AGENT_TYPE, DEBUGGING_METHODS);
    userdata_add_methods(L, AGENT_TYPE, TACTICS_AGENT_METHODS);
    edition_mark_new_names(L);
}
