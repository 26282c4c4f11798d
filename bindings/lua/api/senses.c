// `recall`, `tell`, `heard` and `noise`.
#include "lua/api/senses.h"

#include "lua/api/convert.h"
#include "lua/api/handles.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

#include <math.h>
#include <skulk/senses.h>
#include <string.h>

// What calls cost a script: a method, one that searches for agents, and each agent that it reaches.
enum { METHOD_WORK = 60, QUERY_WORK = 200, REACHED_AGENT_WORK = 16 };

// Arguments

void senses_read_tags(lua_State *L, int index, const char *what, tag_argument *out) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index)) {
        out->items[0] = check_text(L, index, what);
        out->count = 1;
        return;
    }

    out->count = check_list(L, index, what);
    if (out->count == 0 || out->count > MOST_TAGS)
        luaL_error(L, "%s is a list of %I; expected 1 to %d", what, (lua_Integer)out->count, MOST_TAGS);

    for (size_t i = 0; i < out->count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        out->items[i] = check_text(L, -1, what);
        lua_pop(L, 1);
    }
}

bool senses_push_by_path(lua_State *L, int table) {
    if (!check_push_option(L, table, "by", LUA_TSTRING)) return false;

    const char *by = check_text(L, -1, "\"by\"");
    if (strcmp(by, "path") != 0) luaL_error(L, "\"by\" is \"%s\"; expected \"path\", or none", by);
    return true;
}

static const agent_handle *begin_method(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    bridge_charge(L, self->bridge, METHOD_WORK);
    return self;
}

// Results. Each sets a key of the table on top.

static void set_point(lua_State *L, const bridge *bridge, const char *key, skulk_vec point) {
    vector_push(L, bridge->up, point);
    lua_setfield(L, -2, key);
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

static void set_agent(lua_State *L, bridge *bridge, const char *key, skulk_agent agent) {
    handles_push_agent(L, bridge, agent);
    lua_setfield(L, -2, key);
}

// Senses

int senses_recall(lua_State *L) {
    enum { SENSE = 2, KEY_COUNT = 6 };
    static const char *const BY_NAMES[] = {
        [SKULK_BY_SIGHT] = "sight", [SKULK_BY_HEARING] = "hearing", [SKULK_BY_TOLD] = "told"};
    const agent_handle *self = begin_method(L);
    bridge *bridge = self->bridge;
    const char *sense = check_text(L, SENSE, "the sense");

    skulk_memory memory;
    skulk_memory_init(&memory);
    bridge_try_unless_gone(L, bridge, skulk_agent_recall(bridge->world, self->id, sense, &memory));
    if (memory.agent.serial == 0) {
        lua_pushnil(L);
        return 1;
    }

    lua_createtable(L, 0, KEY_COUNT);
    set_agent(L, bridge, "agent", memory.agent);
    set_point(L, bridge, "position", memory.position);
    set_point(L, bridge, "velocity", memory.velocity);
    set_number(L, "awareness", memory.awareness);
    set_number(L, "age", memory.age);
    set_text(L, "by", BY_NAMES[memory.by]);
    return 1;
}

// A script pays for each agent that it tells.
static void charge_for_audience(lua_State *L, const agent_handle *self, const skulk_audience *audience) {
    const bridge *bridge = self->bridge;
    if (!bridge_is_for_scripts(bridge) || audience->tag_count == 0) return;

    size_t count = 0;
    skulk_value position;
    skulk_agent_get(bridge->world, self->id, "position", &position);
    if (isfinite(audience->radius) && position.kind == SKULK_POINT)
        skulk_world_within_any(bridge->world, position.as.point, audience->radius, audience->tags,
                               audience->tag_count, NULL, 0, &count);
    else
        skulk_world_find_any(bridge->world, audience->tags, audience->tag_count, NULL, 0, &count);
    meter_charge_slow(L, QUERY_WORK * audience->tag_count + count * REACHED_AGENT_WORK);
}

// A number, or the name of a field that holds one.
static double read_radius(lua_State *L, const agent_handle *self, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return check_non_negative(L, index, "the radius");

    const char *field = lua_tostring(L, index);
    const char *what = lua_pushfstring(L, "the radius, the field \"%s\",", field);
    lua_getfield(L, SELF_INDEX, field);
    bridge_world(L, self->bridge);
    return check_non_negative(L, -1, what);
}

int senses_tell(lua_State *L) {
    enum { AUDIENCE = 2, SENSE, RADIUS };
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    const char *sense = check_text(L, SENSE, "the sense");

    skulk_audience audience;
    skulk_audience_init(&audience);
    if (!lua_isnoneornil(L, RADIUS)) audience.radius = read_radius(L, self, RADIUS);

    tag_argument tags = {.count = 0};
    const agent_handle *listener = handles_to_agent(L, bridge, AUDIENCE);
    if (listener)
        audience.agent = listener->id;
    else
        senses_read_tags(L, AUDIENCE, "the tag to tell", &tags);
    audience.tags = tags.items;
    audience.tag_count = tags.count;
    charge_for_audience(L, self, &audience);

    bool told = false;
    bridge_try_unless_gone(L, bridge, skulk_agent_tell(bridge->world, self->id, &audience, sense, &told));
    lua_pushboolean(L, told);
    return 1;
}

// Noises

int senses_heard(lua_State *L) {
    enum { KEY_COUNT = 5 };
    const agent_handle *self = begin_method(L);
    bridge *bridge = self->bridge;

    skulk_heard heard;
    skulk_heard_init(&heard);
    bridge_try_unless_gone(L, bridge, skulk_agent_heard(bridge->world, self->id, &heard));
    if (!heard.name) {
        lua_pushnil(L);
        return 1;
    }

    bridge->is_borrowing = true;
    lua_createtable(L, 0, KEY_COUNT);
    set_text(L, "name", heard.name);
    set_point(L, bridge, "position", heard.position);
    set_number(L, "loudness", heard.loudness);
    set_agent(L, bridge, "from", heard.from);
    convert_push(L, bridge, &heard.data);
    lua_setfield(L, -2, "data");
    bridge->is_borrowing = false;
    return 1;
}

// It leaves on the stack what the options point to.
static skulk_noise_options read_noise_options(lua_State *L, bridge *bridge, int table) {
    skulk_noise_options options;
    skulk_noise_options_init(&options);
    if (lua_isnoneornil(L, table)) return options;

    check_keys(L, table, "the noise's options", NAME_LIST("from", "data", "by"));
    options.by_path = senses_push_by_path(L, table);

    if (check_push_option(L, table, "from", LUA_TNONE)) {
        const agent_handle *from = handles_to_agent(L, bridge, -1);
        if (from)
            options.from = from->id;
        else
            luaL_error(L, "\"from\" is %s; expected an agent", check_describe(L, -1));
    }

    if (check_push_option(L, table, "data", LUA_TNONE))
        options.data = convert_plain(L, bridge, lua_gettop(L), "the noise's data");
    return options;
}

int senses_noise(lua_State *L) {
    enum { NAME = 2, POINT, RADIUS, OPTIONS };
    bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_charge_slow(L, bridge, QUERY_WORK);
    const char *name = check_text(L, NAME, "the noise's name");
    skulk_vec point = vector_check_point(L, bridge->up, POINT, "the noise's point");
    double radius = check_non_negative(L, RADIUS, "the noise's radius");
    skulk_noise_options options = read_noise_options(L, bridge, OPTIONS);

    // A script pays for each agent in earshot.
    skulk_world *world = bridge_world(L, bridge);
    if (bridge_is_for_scripts(bridge)) {
        size_t count = 0;
        bridge_try(L, bridge, skulk_world_within(world, point, radius, NULL, NULL, 0, &count));
        meter_charge(L, count * REACHED_AGENT_WORK);
    }
    return bridge_return_status(L, bridge, skulk_world_noise_with(world, name, point, radius, &options));
}
