// The calls that suspend a track. Each asks the scheduler for a wait, and yields. When the scheduler resumes
// the track, a continuation returns the result of the wait.
#include "lua/engine/waiting.h"

#include "lua/api/agent.h"
#include "lua/api/convert.h"
#include "lua/api/handles.h"
#include "lua/api/paths.h"
#include "lua/api/slots.h"
#include "lua/api/tactics.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/engine/code.h"
#include "lua/engine/conditions.h"
#include "lua/engine/finding.h"

#include <skulk/obstacles.h>
#include <skulk/tactics.h>
#include <string.h>

// What a move or an action costs a script; a request for a path; and each point of its answer.
enum { METHOD_WORK = 100, REQUEST_WORK = 200, PATH_POINT_WORK = 16 };

#define NO_TIMEOUT (-1.0)

// Gives the running call, or raises an error if the function `name` could not suspend it.
static skulk_call *check_can_wait(lua_State *L, const char *name) {
    const skulk_scripts *scripts = scripts_of(L);
    skulk_call *call = scripts->call;
    bool is_track = call && (call->kind == SKULK_CALL_START || call->kind == SKULK_CALL_RESUME);

    // A file that a track requires runs on a meter of its own, which has no track.
    const lua_State *track = scripts->guard.meter.track;
    if (!is_track || !track)
        luaL_error(
            L,
            "%s cannot be called here: only a track can wait, not enter, exit, a handler, a test or a file",
            name);
    if (L != track)
        luaL_error(L, "%s cannot be called in a script's own coroutine; use skulk.race or skulk.all", name);
    if (!lua_isyieldable(L)) luaL_error(L, "%s cannot be called from inside a function such as gsub", name);
    return call;
}

// The continuation of most waits. It returns the wait's result, the reason if there is one, and the
// body or the obstacle that a move has run into.
int waiting_return_result(lua_State *L, int status, lua_KContext unused) {
    (void)status;
    (void)unused;
    const skulk_scripts *scripts = scripts_of(L);
    const skulk_call *call = scripts->call;
    ASSERT(call);

    convert_push(L, scripts->bridge, &call->value);
    if (!call->reason) return 1;
    lua_pushstring(L, call->reason);

    skulk_obstacle obstacle;
    if (strcmp(call->reason, "obstacle") == 0 && skulk_call_obstacle(scripts->call, &obstacle) == SKULK_OK) {
        handles_push_obstacle(L, scripts->bridge, obstacle);
        return 3;
    }

    if (call->sender.serial == 0) return 2;
    handles_push_agent(L, scripts->bridge, call->sender);
    return 3;
}

// Yields, if `status` says that the scheduler has accepted the wait. The arguments stay on the stack
// meanwhile, which keeps a condition's tests and a race's branches alive.
static int suspend_until(lua_State *L, skulk_status status, lua_KFunction continuation) {
    skulk_scripts *scripts = scripts_of(L);
    bridge_try(L, scripts->bridge, status);
    scripts->has_asked_to_wait = true;
    return lua_yieldk(L, 0, 0, continuation);
}

static int suspend(lua_State *L, skulk_status status) {
    return suspend_until(L, status, waiting_return_result);
}

static double read_amount(lua_State *L, int index, skulk_agent agent, const char *what) {
    return agent_read_amount(L, scripts_of(L)->bridge, agent, index, what);
}

// Natives

// wait(), wait(seconds) or wait(condition [, timeout])
static int native_wait(lua_State *L) {
    enum { AWAITED = 1, TIMEOUT };
    skulk_call *call = check_can_wait(L, "wait");

    // Only a call with no argument waits one step: `wait(self.typo)` is a mistake.
    if (lua_gettop(L) == 0) return suspend(L, skulk_call_wait(call, 0));

    if (lua_type(L, AWAITED) == LUA_TUSERDATA) {
        const skulk_condition *condition = conditions_to_condition(L, AWAITED);
        if (condition) {
            bool has_timeout = !lua_isnoneornil(L, TIMEOUT);
            double timeout = has_timeout ? read_amount(L, TIMEOUT, call->agent, "the timeout") : NO_TIMEOUT;
            return suspend(L, skulk_call_wait_for(call, condition, timeout));
        }
        if (conditions_to_rule(L, AWAITED))
            return luaL_error(L, "wait takes a condition, not a rule; leave out the :go");
    }

    double seconds = read_amount(L, AWAITED, call->agent, "the time to wait");
    return suspend(L, skulk_call_wait(call, seconds));
}

// branch(waits_for_all, f, g, ...) runs the functions side by side. It gives the index, from 0, of the last
// to end.
static int native_branch(lua_State *L) {
    enum { WAITS_FOR_ALL = 1, FIRST_FUNCTION };
    bool waits_for_all = lua_toboolean(L, WAITS_FOR_ALL);
    skulk_call *call = check_can_wait(L, waits_for_all ? "skulk.all" : "skulk.race");

    int count = lua_gettop(L) - WAITS_FOR_ALL;
    skulk_code *codes = lua_newuserdatauv(L, (size_t)count * sizeof *codes, 0);
    for (int i = 0; i < count; i++) codes[i] = code_from_function(L, FIRST_FUNCTION + i);
    return suspend(L, skulk_call_branch(call, codes, (size_t)count, waits_for_all));
}

// give_up() makes the running branch the last: once it ends, the others are cancelled.
static int native_give_up(lua_State *L) {
    skulk_call_give(scripts_of(L)->call, skulk_boolean(false));
    return 0;
}

void waiting_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {
        {"wait", native_wait}, {"branch", native_branch}, {"give_up", native_give_up}, {0}};
    stack_add_functions(L, natives);
}

// The methods of agents. Most take a target or a point after the agent.

enum { TARGET_INDEX = 2 };

// Every method starts here: it gives the agent that the method is called on, and charges for the call.
static const agent_handle *begin_method(lua_State *L, const char *name) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    if (!bridge_is_for_scripts(self->bridge))
        luaL_error(L, "%s waits, so only a script's track can call it; a host has set_destination", name);

    check_can_wait(L, name);
    meter_charge(L, METHOD_WORK);
    return self;
}

static int wait_for_move(lua_State *L, const agent_handle *self, const skulk_move *move,
                         const skulk_move_options *options) {
    return suspend(L, skulk_call_move_with(scripts_of(L)->call, self->id, move, options));
}

static skulk_move move_of_kind(skulk_move_kind kind) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    return move;
}

// A nil target is as gone as a removed one, so `self:follow(self.target)` is always safe.
static skulk_move read_move_after_agent(lua_State *L, const agent_handle *self, skulk_move_kind kind) {
    skulk_move move = move_of_kind(kind);
    if (!lua_isnil(L, TARGET_INDEX)) move.target = handles_check_agent(L, self->bridge, TARGET_INDEX)->id;
    return move;
}

// Reading an amount may push values, so a method that has one first gives each of its arguments a place.

static int agent_move_to(lua_State *L) {
    enum { OPTIONS = 3 };
    const agent_handle *self = begin_method(L, "move_to");
    lua_settop(L, OPTIONS);

    skulk_move move = agent_read_move(L, self, TARGET_INDEX, SKULK_MOVE_TO, "the goal of move_to");
    skulk_move_options options =
        tactics_read_move_options(L, self, OPTIONS, "move_to", NAME_LIST("speed", "stop_distance", "pass"));
    return wait_for_move(L, self, &move, &options);
}

static int agent_follow(lua_State *L) {
    enum { OPTIONS = 3 };
    const agent_handle *self = begin_method(L, "follow");
    skulk_move move = read_move_after_agent(L, self, SKULK_MOVE_FOLLOW);

    skulk_move_options options =
        tactics_read_move_options(L, self, OPTIONS, "follow", NAME_LIST("speed", "stop_distance"));
    return wait_for_move(L, self, &move, &options);
}

static int agent_escort(lua_State *L) {
    enum { OFFSET = 3, OPTIONS };
    const agent_handle *self = begin_method(L, "escort");
    skulk_move move = read_move_after_agent(L, self, SKULK_MOVE_ESCORT);

    // The offset is on the leader's own two axes, whichever axis is up in the level.
    move.point = vector_check_point(L, SKULK_UP_Z, OFFSET, "the place to keep");
    skulk_move_options options = tactics_read_move_options(L, self, OPTIONS, "escort", NAME_LIST("speed"));
    return wait_for_move(L, self, &move, &options);
}

// With no target the move fails as `follow` does, so `self:flee(self.target, 8)` is always safe.
static skulk_move read_move_unless_nil(lua_State *L, const agent_handle *self, skulk_move_kind kind,
                                       const char *what) {
    if (lua_isnil(L, TARGET_INDEX)) return move_of_kind(SKULK_MOVE_FOLLOW);
    return agent_read_move(L, self, TARGET_INDEX, kind, what);
}

static int agent_flee(lua_State *L) {
    enum { DISTANCE = 3, OPTIONS };
    const agent_handle *self = begin_method(L, "flee");
    skulk_move move = read_move_unless_nil(L, self, SKULK_MOVE_FLEE, "what to flee from");
    lua_settop(L, OPTIONS);

    move.distance = read_amount(L, DISTANCE, self->id, "the distance to flee");
    skulk_move_options options = tactics_read_move_options(L, self, OPTIONS, "flee", NAME_LIST("speed"));
    return wait_for_move(L, self, &move, &options);
}

static int agent_wander(lua_State *L) {
    enum { RADIUS = 2, OPTIONS };
    const agent_handle *self = begin_method(L, "wander");
    lua_settop(L, OPTIONS);

    skulk_move move = move_of_kind(SKULK_MOVE_WANDER);
    move.distance = read_amount(L, RADIUS, self->id, "the radius to wander in");
    skulk_move_options options = tactics_read_move_options(L, self, OPTIONS, "wander", NAME_LIST("speed"));
    return wait_for_move(L, self, &move, &options);
}

// Reads a list of points into a userdata, which it leaves on top. Nil is an empty list, and a path will do.
static void read_points(lua_State *L, const agent_handle *self, int index, skulk_move_options *options) {
    if (lua_isnil(L, index)) return;
    if (!lua_istable(L, index))
        luaL_error(L, "the points to patrol are %s; expected a list", check_describe(L, index));

    size_t count = (size_t)lua_rawlen(L, index);
    meter_charge(L, count * PATH_POINT_WORK);
    skulk_vec *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        points[i] = vector_check_point(L, self->bridge->up, -1, "a point to patrol");
        lua_pop(L, 1);
    }

    options->points = points;
    options->point_count = count;
}

static int agent_patrol(lua_State *L) {
    enum { POINTS = 2, OPTIONS };
    const agent_handle *self = begin_method(L, "patrol");
    lua_settop(L, OPTIONS);

    skulk_move move = move_of_kind(SKULK_MOVE_PATROL);
    skulk_move_options options = tactics_read_move_options(
        L, self, OPTIONS, "patrol", NAME_LIST("pause", "back_and_forth", "speed", "stop_distance"));
    read_points(L, self, POINTS, &options);

    // The core has copied the points, so the track need not keep them while it waits.
    skulk_status status = skulk_call_move_with(scripts_of(L)->call, self->id, &move, &options);
    lua_settop(L, SELF_INDEX);
    return suspend(L, status);
}

static int agent_keep_range(lua_State *L) {
    enum { LEAST = 3, MOST, OPTIONS };
    const agent_handle *self = begin_method(L, "keep_range");
    skulk_move move = read_move_after_agent(L, self, SKULK_MOVE_KEEP_RANGE);
    lua_settop(L, OPTIONS);

    move.distance = read_amount(L, LEAST, self->id, "the least distance");
    skulk_move_options options =
        tactics_read_move_options(L, self, OPTIONS, "keep_range", NAME_LIST("circle", "speed"));
    options.most = read_amount(L, MOST, self->id, "the greatest distance");
    return wait_for_move(L, self, &move, &options);
}

static int agent_dash(lua_State *L) {
    enum { DISTANCE = 3, OPTIONS };
    const agent_handle *self = begin_method(L, "dash");
    skulk_move move = read_move_unless_nil(L, self, SKULK_MOVE_DASH, "what to dash toward");
    lua_settop(L, OPTIONS);

    move.distance = read_amount(L, DISTANCE, self->id, "the distance to dash");
    skulk_move_options options = tactics_read_move_options(L, self, OPTIONS, "dash", NAME_LIST("speed"));
    return wait_for_move(L, self, &move, &options);
}

static int agent_act(lua_State *L) {
    enum { NAME = 2, DATA };
    const agent_handle *self = begin_method(L, "act");
    const char *name = check_text(L, NAME, "the action's name");

    lua_settop(L, DATA);
    skulk_value data = convert_plain(L, self->bridge, DATA, "the action's data");
    return suspend(L, skulk_call_act(scripts_of(L)->call, self->id, name, data));
}

static int agent_find_point(lua_State *L) {
    const agent_handle *self = begin_method(L, "find_point");
    return suspend_until(L, finding_begin(L, self), finding_return_point);
}

static int agent_occupy(lua_State *L) {
    if (!bridge_is_for_scripts(handles_check_agent(L, NULL, SELF_INDEX)->bridge))
        return slots_try_to_occupy(L);

    const agent_handle *self = begin_method(L, "occupy");
    slot_arguments asked = slots_read_arguments(L, self);
    return suspend(L,
                   skulk_call_occupy(scripts_of(L)->call, self->id, asked.owner, asked.name, asked.capacity));
}

const luaL_Reg WAITING_METHODS[] = {{"move_to", agent_move_to},       {"follow", agent_follow},
                                    {"escort", agent_escort},         {"flee", agent_flee},
                                    {"wander", agent_wander},         {"patrol", agent_patrol},
                                    {"keep_range", agent_keep_range}, {"dash", agent_dash},
                                    {"find_point", agent_find_point}, {"act", agent_act},
                                    {"occupy", agent_occupy},         {0}};

// The method of worlds

int waiting_return_path(lua_State *L, int status, lua_KContext unused) {
    (void)status;
    (void)unused;
    const skulk_scripts *scripts = scripts_of(L);
    const skulk_path *path;
    bridge_try(L, scripts->bridge, skulk_call_path(scripts->call, &path));

    meter_charge(L, path->count * PATH_POINT_WORK);
    paths_push(L, scripts->bridge, path);
    return 1;
}

static int world_request_path(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_call *call = check_can_wait(L, "request_path");
    meter_charge(L, REQUEST_WORK);

    path_arguments asked = paths_read_arguments(L, bridge);
    return suspend_until(L, skulk_call_request_path(call, asked.from, asked.to, &asked.options),
                         waiting_return_path);
}

const luaL_Reg WAITING_WORLD_METHODS[] = {{"request_path", world_request_path}, {0}};
