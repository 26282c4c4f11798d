// Reads the options of `find_point`, and chooses among the points of its answer.
#include "lua/engine/finding.h"

#include "lua/api/agent.h"
#include "lua/api/handles.h"
#include "lua/api/points.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/engine/scripts.h"

#include <math.h>
#include <string.h>

// What scoring one point costs a script, besides its function.
enum { SCORED_POINT_WORK = 20 };

// The stack of the method. The options may be changed during the wait, so the last two are copies.
enum { OPTIONS_INDEX = 2, PREFER_INDEX, APART_INDEX };

static skulk_preference read_preference(lua_State *L) {
    if (lua_isnil(L, PREFER_INDEX)) return SKULK_PREFER_NEAR;
    if (lua_isfunction(L, PREFER_INDEX)) return SKULK_PREFER_NONE;

    bool is_text = lua_type(L, PREFER_INDEX) == LUA_TSTRING;
    const char *word = is_text ? lua_tostring(L, PREFER_INDEX) : "";
    if (strcmp(word, "near") == 0) return SKULK_PREFER_NEAR;
    if (strcmp(word, "far") == 0) return SKULK_PREFER_FAR;

    const char *found = is_text ? lua_pushfstring(L, "\"%s\"", word) : check_describe(L, PREFER_INDEX);
    luaL_error(L, "\"prefer\" is %s; expected \"near\", \"far\" or a function that scores a point", found);
    return SKULK_PREFER_NEAR;
}

skulk_status finding_begin(lua_State *L, const agent_handle *self) {
    lua_settop(L, OPTIONS_INDEX);
    if (lua_isnil(L, OPTIONS_INDEX)) {
        lua_newtable(L);
        lua_replace(L, OPTIONS_INDEX);
    }
    check_keys(L, OPTIONS_INDEX, "the options of find_point",
               NAME_LIST("around", "within", "beyond", "hidden_from", "seen_from", "apart", "prefer"));

    check_push_option(L, OPTIONS_INDEX, "prefer", LUA_TNONE);
    bool has_apart = check_push_option(L, OPTIONS_INDEX, "apart", LUA_TNONE);
    double apart = has_apart ? agent_read_amount(L, self->bridge, self->id, APART_INDEX, "\"apart\"") : 0;
    lua_settop(L, PREFER_INDEX);
    lua_pushnumber(L, apart);

    point_arguments asked;
    points_read_options(L, self->bridge, self->id, OPTIONS_INDEX, &asked);
    asked.options.apart = apart;
    asked.options.prefer = read_preference(L);
    lua_settop(L, APART_INDEX);
    return skulk_call_find_point(scripts_of(L)->call, self->id, &asked.options);
}

// Gives the function's score for a point. One that it refuses, with nil or false, gets minus infinity.
static double score_point(lua_State *L, const bridge *bridge, skulk_vec point) {
    meter_charge(L, SCORED_POINT_WORK);
    lua_pushvalue(L, PREFER_INDEX);
    lua_pushvalue(L, SELF_INDEX);
    vector_push(L, bridge->up, point);
    lua_call(L, 2, 1);

    bool is_refused = !lua_toboolean(L, -1) || lua_tonumber(L, -1) == -INFINITY;
    double score = is_refused ? -INFINITY : check_number(L, -1, "the score that \"prefer\" gave");
    lua_pop(L, 1);
    return score;
}

// Others may have taken points since the search, so it gives the best that the agent can still keep.
static const skulk_vec *choose_point(lua_State *L, const skulk_vec *points, size_t count) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    const bridge *bridge = self->bridge;
    double *scores = lua_newuserdatauv(L, count * sizeof *scores, 0);
    for (size_t i = 0; i < count; i++) scores[i] = score_point(L, bridge, points[i]);

    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            if (scores[i] > scores[best]) best = i;
        if (scores[best] == -INFINITY) return NULL;

        bool is_kept;
        meter_charge(L, count);
        skulk_status status = skulk_agent_keep_point(bridge->world, self->id, points[best],
                                                     lua_tonumber(L, APART_INDEX), &is_kept);
        bridge_try_unless_gone(L, bridge, status);
        if (status == SKULK_GONE) return NULL;
        if (is_kept) return &points[best];
        scores[best] = -INFINITY;
    }
}

int finding_return_point(lua_State *L, int status, lua_KContext unused) {
    (void)status;
    (void)unused;
    const skulk_scripts *scripts = scripts_of(L);
    const skulk_vec *points;
    size_t count;
    bridge_try(L, scripts->bridge, skulk_call_points(scripts->call, &points, &count));

    const skulk_vec *chosen = count > 0 ? points : NULL;
    if (chosen && lua_isfunction(L, PREFER_INDEX)) chosen = choose_point(L, points, count);
    if (chosen)
        vector_push(L, scripts->bridge->up, *chosen);
    else
        lua_pushnil(L);
    return 1;
}
