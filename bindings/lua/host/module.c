// `require "skulk"` for a host that is itself a Lua 5.4 program.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/scene/scene.h"

#include <inttypes.h>
#include <stdio.h>

// Lua sees only a world's small handle, so it is told of the rest, or dropped worlds would pile up.
enum { WORLD_KILOBYTES = 1024 };

SKULK_API int luaopen_skulk(lua_State *L);

static int world_step(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    bridge_try(L, side, skulk_world_step(side->world, check_number(L, 2, "\"dt\"")));
    return 0;
}

static void set_text(lua_State *L, const char *key, const char *text) {
    if (!text) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

static void set_value(lua_State *L, bridge *side, const char *key, skulk_value value) {
    if (value.kind == SKULK_NIL) return;
    convert_push(L, side, &value);
    lua_setfield(L, -2, key);
}

static void push_event(lua_State *L, bridge *side, const skulk_event *event) {
    lua_createtable(L, 0, 8);
    set_text(L, "kind", skulk_event_kind_name(event->kind));
    set_value(L, side, "time", skulk_number(event->time));
    set_value(L, side, "agent", skulk_agent_value(event->agent));
    set_text(L, "tag", event->tag);
    if (event->has_position) set_value(L, side, "position", skulk_point(event->position));
    set_text(L, event->kind == SKULK_EVENT_ERROR ? "state" : "from", event->from);
    set_value(L, side, "from", skulk_agent_value(event->sender));
    set_text(L, "to", event->to);
    set_text(L, "name", event->name);
    set_value(L, side, "data", event->data);
    if (event->action) set_value(L, side, "action", skulk_integer((int64_t)event->action));
    set_text(L, event->kind == SKULK_EVENT_ARRIVED ? "reason" : "message", event->message);
    if (event->kind == SKULK_EVENT_ARRIVED) set_value(L, side, "complete", skulk_boolean(!event->message));
}

static int world_events(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const skulk_event *event; (event = skulk_world_next_event(side->world));) {
        side->is_borrowing = true;
        push_event(L, side, event);
        side->is_borrowing = false;
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int world_finish(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    if (!lua_isinteger(L, 2))
        return luaL_error(L, "the action is %s; expected an event's \"action\"", check_describe(L, 2));
    lua_settop(L, 3);
    skulk_value result = convert_plain(L, side, 3, "the action's result");
    return bridge_return_status(L, side,
                                skulk_world_finish(side->world, (uint64_t)lua_tointeger(L, 2), result));
}

// True, or false and why. Only a call from the wrong place is the caller's own mistake.
static int succeed_or_explain(lua_State *L, bridge *side, skulk_status status) {
    if (status == SKULK_BUSY) bridge_try(L, side, status);
    lua_pushboolean(L, status == SKULK_OK);
    if (status == SKULK_OK) return 1;
    lua_pushstring(L, skulk_world_error(side->world));
    return 2;
}

static int world_reload(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    return succeed_or_explain(L, side, skulk_scripts_reload(skulk_scene_scripts(side->scene)));
}

static int world_save(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    skulk_bytes save;
    bridge_try(L, side, skulk_world_save(side->world, &save));
    bool is_pushed = stack_try_push_string(L, save.data, save.size);
    skulk_bytes_free(&save);
    return is_pushed ? 1 : stack_raise_no_memory(L);
}

static int world_load(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    if (lua_type(L, 2) != LUA_TSTRING)
        return luaL_error(L, "the save is %s; expected a string from world:save()", check_describe(L, 2));
    return succeed_or_explain(L, side,
                              skulk_world_load(side->world, lua_tostring(L, 2), (size_t)lua_rawlen(L, 2)));
}

static int world_hash(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    uint64_t hash;
    char text[17];
    bridge_try(L, side, skulk_world_hash(side->world, &hash));
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    lua_pushstring(L, text);
    return 1;
}

static int world_prepare_paths(lua_State *L) {
    bridge *side = bridge_check(L, 1);
    return bridge_return_status(L, side, skulk_world_prepare_paths(side->world, world_read_radius(L, 2)));
}

static int world_close(lua_State *L) {
    bridge *side = luaL_checkudata(L, 1, WORLD_TYPE);
    if (side->world) bridge_world(L, side);
    bridge_try(L, side, skulk_scene_close(side->scene));
    luaL_unref(L, LUA_REGISTRYINDEX, side->handles);
    *side = (bridge){.handles = LUA_NOREF};
    return 0;
}

static int build(lua_State *L) {
    bridge *side = lua_touserdata(L, 2);
    scene_build(L, side->scene, side, 1);
    return 0;
}

static int new_world(lua_State *L) {
    lua_settop(L, 1);
    lua_gc(L, LUA_GCSTEP, WORLD_KILOBYTES);
    bridge *side = handles_new_world(L);
    side->scene = scene_create(NULL);
    if (!side->scene) return stack_raise_no_memory(L);
    lua_pushcfunction(L, build);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK) return 1;
    // Its threads and memory go now, and not at some later collection.
    skulk_scene_close(side->scene);
    side->scene = NULL;
    return lua_error(L);
}

static int open_scene(lua_State *L) {
    const char *path = check_text(L, 1, "the scene's file");
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    if (!lua_isnoneornil(L, 2)) {
        check_keys(L, 2, "the scene's options", (const char *const[]){"seed", "watch", NULL});
        options.has_seed = check_push_option(L, 2, "seed", LUA_TNUMBER);
        if (options.has_seed) options.seed = (uint64_t)luaL_checkinteger(L, -1);
        if (check_push_option(L, 2, "watch", LUA_TBOOLEAN)) options.watch = lua_toboolean(L, -1);
    }
    lua_gc(L, LUA_GCSTEP, WORLD_KILOBYTES);
    bridge *side = handles_new_world(L);
    skulk_error error;
    if (skulk_scene_open(path, &options, &side->scene, &error) != SKULK_OK) {
        lua_pushstring(L, error.message);
        return lua_error(L);
    }
    side->world = skulk_scene_world(side->scene);
    side->up = skulk_world_up(side->world);
    return 1;
}

int luaopen_skulk(lua_State *L) {
    static const luaL_Reg methods[] = {{"step", world_step},     {"events", world_events},
                                       {"finish", world_finish}, {"reload", world_reload},
                                       {"save", world_save},     {"load", world_load},
                                       {"hash", world_hash},     {"prepare_paths", world_prepare_paths},
                                       {"close", world_close},   {0}};
    luaL_checkversion(L);
    api_open(L, methods, WAITING_METHODS);
    luaL_setfuncs(L, (const luaL_Reg[]){{"world", new_world}, {"scene", open_scene}, {0}}, 0);
    luaL_getmetatable(L, WORLD_TYPE);
    luaL_setfuncs(L, (const luaL_Reg[]){{"__gc", world_close}, {"__close", world_close}, {0}}, 0);
    lua_pop(L, 1);
    return 1;
}
