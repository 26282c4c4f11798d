#include "lua/api/points.h"

#include "lua/api/agent.h"
#include "lua/api/convert.h"
#include "lua/api/handles.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

// What picking a point costs a script, and what it costs more to be sure that there is none.
enum { PICK_WORK = 2000, FRUITLESS_WORK = 50000 };

// Reads the agent or the point on top.
static skulk_place read_place(lua_State *L, const bridge *bridge, const char *what) {
    const agent_handle *agent = handles_to_agent(L, bridge, -1);
    if (agent) return (skulk_place){.agent = agent->id};
    return (skulk_place){.point = vector_check_point(L, bridge->up, lua_gettop(L), what)};
}

// A table is a point if it starts with a number, or has an `x`.
static bool is_list_on_top(lua_State *L) {
    if (!lua_istable(L, -1)) return false;

    bool starts_with_number = lua_rawgeti(L, -1, 1) == LUA_TNUMBER;
    lua_pushliteral(L, "x");
    bool has_x = lua_rawget(L, -3) != LUA_TNIL;
    lua_pop(L, 2);
    return !starts_with_number && !has_x;
}

// Reads the option `key`: nothing, one place, or a list of them. It gives their count.
static size_t read_places(lua_State *L, const bridge *bridge, int options, const char *key,
                          skulk_place *out) {
    const char *what = lua_pushfstring(L, "\"%s\"", key);
    if (!check_push_option(L, options, key, LUA_TNONE)) return 0;
    if (!is_list_on_top(L)) {
        out[0] = read_place(L, bridge, what);
        return 1;
    }

    size_t count = check_list(L, lua_gettop(L), what);
    for (size_t i = 0; i < count && i < MOST_LISTED_PLACES; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        out[i] = read_place(L, bridge, what);
        lua_pop(L, 1);
    }
    return count;
}

static double read_distance(lua_State *L, bridge *bridge, skulk_agent owner, const char *what) {
    if (owner.serial == 0) return check_non_negative(L, -1, what);
    return agent_read_amount(L, bridge, owner, lua_gettop(L), what);
}

void points_read_options(lua_State *L, bridge *bridge, skulk_agent owner, int index, point_arguments *out) {
    enum { MOST_PUSHED = 24 };
    if (!lua_checkstack(L, MOST_PUSHED)) stack_raise_no_memory(L);
    skulk_point_options *options = &out->options;
    skulk_point_options_init(options);

    if (check_push_option(L, index, "around", LUA_TNONE)) {
        out->around = read_place(L, bridge, "\"around\"");
        options->around = &out->around;
    }
    if (check_push_option(L, index, "within", LUA_TNONE))
        options->within = read_distance(L, bridge, owner, "\"within\"");
    if (check_push_option(L, index, "beyond", LUA_TNONE))
        options->beyond = read_distance(L, bridge, owner, "\"beyond\"");

    options->hidden_from = out->hidden_from;
    options->hidden_from_count = read_places(L, bridge, index, "hidden_from", out->hidden_from);
    options->seen_from = out->seen_from;
    options->seen_from_count = read_places(L, bridge, index, "seen_from", out->seen_from);
}

bool points_are_options(lua_State *L, const bridge *bridge, int index) {
    if (!lua_istable(L, index)) return false;
    if (skulk_engine_edition(bridge->world) >= 2) return true;

    int others = check_push_option(L, index, "radius", LUA_TNONE) ? -1 : 0;
    for (lua_pushnil(L); others <= 0 && lua_next(L, index); lua_pop(L, 1)) others++;
    lua_settop(L, index);
    return others > 0;
}

int points_pick(lua_State *L, bridge *bridge, int index) {
    check_keys(L, index, "the options of random_point",
               NAME_LIST("radius", "around", "within", "beyond", "costs", "hidden_from", "seen_from"));
    bridge_charge(L, bridge, PICK_WORK);

    point_arguments asked;
    points_read_options(L, bridge, (skulk_agent){0}, index, &asked);
    if (check_push_option(L, index, "radius", LUA_TNONE))
        asked.options.radius = check_non_negative(L, -1, "\"radius\"");
    check_push_option(L, index, "costs", LUA_TTABLE);
    asked.options.costs = convert_plain(L, bridge, -1, "\"costs\"");

    skulk_vec point;
    bool is_found;
    bridge_try(L, bridge,
               skulk_world_random_point_with(bridge_world(L, bridge), &asked.options, &point, &is_found));
    if (is_found) {
        vector_push(L, bridge->up, point);
    } else {
        bridge_charge(L, bridge, FRUITLESS_WORK);
        lua_pushnil(L);
    }
    return 1;
}
