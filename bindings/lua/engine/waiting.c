// The calls that suspend a track. Each asks the scheduler for a wait and yields; its continuation gives the
// result.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"

enum { MOVE_WORK = 100 };

static skulk_call *waiting_call(lua_State *L, const skulk_scripts *scripts, const char *name) {
    if (!scripts) {
        luaL_error(L, "%s waits, so only a script's track can call it; a host has set_destination", name);
        return NULL;
    }
    skulk_call *call = scripts->call;
    if (!call || (call->kind != SKULK_CALL_START && call->kind != SKULK_CALL_RESUME) ||
        !scripts->guard.meter.track)
        luaL_error(
            L,
            "%s cannot be called here: only a track can wait, not enter, exit, a handler, a test or a file",
            name);
    if (L != scripts->guard.meter.track)
        luaL_error(L, "%s cannot be called in a script's own coroutine; use skulk.race or skulk.all", name);
    if (!lua_isyieldable(L)) luaL_error(L, "%s cannot be called from inside a function such as gsub", name);
    return call;
}

static int give_result(lua_State *L, int status, lua_KContext unused) {
    (void)status;
    (void)unused;
    const skulk_scripts *scripts = scripts_of(L);
    convert_push(L, scripts->side, &scripts->call->value);
    if (!scripts->call->reason) return 1;
    lua_pushstring(L, scripts->call->reason);
    return 2;
}

// The arguments stay on the stack, which keeps a condition's tests and a race's branches alive.
static int suspend(lua_State *L, skulk_scripts *scripts, skulk_status status) {
    bridge_try(L, scripts->side, status);
    scripts->has_waited = true;
    return lua_yieldk(L, 0, 0, give_result);
}

// A number, or the name of a field that holds one.
static double read_amount(lua_State *L, int index, skulk_agent agent, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) return check_non_negative(L, index, what);
    const skulk_scripts *scripts = scripts_of(L);
    const char *name = lua_tostring(L, index);
    skulk_value value;
    skulk_engine_get(scripts->world, agent, name, &value);
    what = lua_pushfstring(L, "%s, the field \"%s\",", what, name);
    convert_push(L, scripts->side, &value);
    return check_non_negative(L, -1, what);
}

static int track_wait(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    skulk_call *call = waiting_call(L, scripts, "wait");
    // `wait(self.typo)` is a mistake, and not a wait of one step.
    if (lua_gettop(L) == 0) return suspend(L, scripts, skulk_call_wait(call, 0));
    const skulk_condition *condition = lua_type(L, 1) == LUA_TUSERDATA ? when_to_condition(L, 1) : NULL;
    if (condition) {
        double timeout = lua_isnoneornil(L, 2) ? -1 : read_amount(L, 2, call->agent, "the timeout");
        return suspend(L, scripts, skulk_call_wait_for(call, condition, timeout));
    }
    if (when_to_rule(L, 1)) return luaL_error(L, "wait takes a condition, not a rule; leave out the :go");
    return suspend(L, scripts, skulk_call_wait(call, read_amount(L, 1, call->agent, "the time to wait")));
}

// branch(all, f, g, ...): gives the index, from 0, of the last to end.
static int track_branch(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    bool all = lua_toboolean(L, 1);
    skulk_call *call = waiting_call(L, scripts, all ? "skulk.all" : "skulk.race");
    int count = lua_gettop(L) - 1;
    skulk_code *codes = lua_newuserdatauv(L, (size_t)count * sizeof *codes, 0);
    for (int i = 0; i < count; i++) codes[i] = code_of(L, i + 2);
    return suspend(L, scripts, skulk_call_branch(call, codes, (size_t)count, all));
}

// give_up(): the running branch is to be the last.
static int track_give_up(lua_State *L) {
    skulk_call_give(scripts_of(L)->call, skulk_boolean(false));
    return 0;
}

void waiting_add_natives(lua_State *L) {
    stack_add_functions(
        L,
        (const luaL_Reg[]){{"wait", track_wait}, {"branch", track_branch}, {"give_up", track_give_up}, {0}});
}

static const agent_handle *mover(lua_State *L, const char *name) {
    const agent_handle *self = handles_check_agent(L, NULL, 1);
    waiting_call(L, self->bridge->guard ? scripts_of(L) : NULL, name);
    meter_charge(L, MOVE_WORK);
    return self;
}

static int make_move(lua_State *L, const agent_handle *self, skulk_move move) {
    skulk_scripts *scripts = scripts_of(L);
    return suspend(L, scripts, skulk_call_move(scripts->call, self->id, &move));
}

static skulk_move blank_move(skulk_move_kind kind) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    return move;
}

// No target is as gone as a removed one, so `self:follow(self.target)` is always safe.
static skulk_move move_after(lua_State *L, const agent_handle *self, skulk_move_kind kind) {
    skulk_move move = blank_move(kind);
    if (!lua_isnil(L, 2)) move.target = handles_check_agent(L, self->bridge, 2)->id;
    return move;
}

static int agent_move_to(lua_State *L) {
    const agent_handle *self = mover(L, "move_to");
    return make_move(L, self, agent_read_move(L, self, 2, SKULK_MOVE_TO, "the goal of move_to"));
}

static int agent_follow(lua_State *L) {
    const agent_handle *self = mover(L, "follow");
    return make_move(L, self, move_after(L, self, SKULK_MOVE_FOLLOW));
}

static int agent_escort(lua_State *L) {
    const agent_handle *self = mover(L, "escort");
    skulk_move move = move_after(L, self, SKULK_MOVE_ESCORT);
    move.point = vector_check_point(L, SKULK_UP_Z, 3, "the place to keep");
    return make_move(L, self, move);
}

static int agent_flee(lua_State *L) {
    const agent_handle *self = mover(L, "flee");
    // With no target it fails as `follow` does, so `self:flee(self.target, 8)` is always safe.
    skulk_move move = lua_isnil(L, 2) ? blank_move(SKULK_MOVE_FOLLOW)
                                      : agent_read_move(L, self, 2, SKULK_MOVE_FLEE, "what to flee from");
    move.distance = read_amount(L, 3, self->id, "the distance to flee");
    return make_move(L, self, move);
}

static int agent_wander(lua_State *L) {
    const agent_handle *self = mover(L, "wander");
    skulk_move move = blank_move(SKULK_MOVE_WANDER);
    move.distance = read_amount(L, 2, self->id, "the radius to wander in");
    return make_move(L, self, move);
}

static int agent_act(lua_State *L) {
    const agent_handle *self = mover(L, "act");
    skulk_scripts *scripts = scripts_of(L);
    const char *name = check_text(L, 2, "the action's name");
    lua_settop(L, 3);
    skulk_value data = convert_plain(L, self->bridge, 3, "the action's data");
    return suspend(L, scripts, skulk_call_act(scripts->call, self->id, name, data));
}

const luaL_Reg WAITING_METHODS[] = {{"move_to", agent_move_to},
                                    {"follow", agent_follow},
                                    {"escort", agent_escort},
                                    {"flee", agent_flee},
                                    {"wander", agent_wander},
                                    {"act", agent_act},
                                    {0}};
