// `require "skulk"` for a host that is itself a Lua 5.4 program. It adds what only a host may do: make, step,
// save and close worlds.
#include "lua/api/api.h"
#include "lua/api/convert.h"
#include "lua/api/handles.h"
#include "lua/api/host_objects.h"
#include "lua/api/request.h"
#include "lua/api/world.h"
#include "lua/common/check.h"
#include "lua/engine/waiting.h"
#include "lua/host/entities.h"
#include "lua/host/listening.h"
#include "lua/host/recording.h"
#include "lua/scene/build.h"
#include "lua/scene/pieces.h"

#include <inttypes.h>
#include <stdio.h>

// Lua sees only a world's small handle. Its collector is told of this much more, or dropped worlds would pile
// up.
enum { WORLD_KILOBYTES = 1024 };

// About how many keys an event has.
enum { EVENT_KEYS = 8 };

SKULK_API int luaopen_skulk(lua_State *L);

// Events

// These two set a key of the table on top, unless the value is NULL or nil.

static void set_text(lua_State *L, const char *key, const char *text) {
    if (!text) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

static void set_value(lua_State *L, bridge *bridge, const char *key, skulk_value value) {
    if (value.kind == SKULK_NIL) return;
    convert_push(L, bridge, &value);
    lua_setfield(L, -2, key);
}

static void push_event(lua_State *L, bridge *bridge, const skulk_event *event) {
    MARK_STACK(L);
    lua_createtable(L, 0, EVENT_KEYS);
    set_text(L, "kind", skulk_event_kind_name(event->kind));
    set_value(L, bridge, "time", skulk_number(event->time));
    set_value(L, bridge, "agent", skulk_agent_value(event->agent));
    set_text(L, "tag", event->tag);
    if (event->has_position) set_value(L, bridge, "position", skulk_point(event->position));

    // In Lua, `from` is a state or a sender, whichever the event has.
    set_text(L, event->kind == SKULK_EVENT_ERROR ? "state" : "from", event->from);
    set_value(L, bridge, "from", skulk_agent_value(event->sender));
    set_text(L, "to", event->to);

    set_text(L, "name", event->name);
    if (event->kind != SKULK_EVENT_ARRIVED) set_value(L, bridge, "data", event->data);
    if (event->action) set_value(L, bridge, "action", skulk_integer((int64_t)event->action));

    // An arrival has a message only if the move has failed.
    if (event->kind == SKULK_EVENT_ARRIVED) {
        set_text(L, "reason", event->message);
        set_value(L, bridge, "complete", skulk_boolean(!event->message));

        skulk_obstacle obstacle;
        if (event->data.kind == SKULK_INTEGER &&
            skulk_world_obstacle(bridge->world, (uint64_t)event->data.as.integer, &obstacle) == SKULK_OK) {
            handles_push_obstacle(L, bridge, obstacle);
            lua_setfield(L, -2, "obstacle");
        }
    } else {
        set_text(L, "message", event->message);
    }
    ASSERT_PUSHED(L, 1);
}

static int world_events(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    lua_newtable(L);
    int list = lua_gettop(L);

    for (lua_Integer i = 1;; i++) {
        const skulk_event *event = skulk_world_next_event(bridge->world);
        if (!event) return 1;

        bridge->is_borrowing = true;
        push_event(L, bridge, event);
        bridge->is_borrowing = false;
        lua_rawseti(L, list, i);
    }
}

// The other methods of a host's worlds

static int world_step(lua_State *L) {
    enum { DT = 2 };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    double dt = check_number(L, DT, "\"dt\"");
    bridge_try(L, bridge, skulk_world_step(bridge->world, dt));
    return 0;
}

static int world_open_actions(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    size_t capacity;
    bridge_try(L, bridge, skulk_world_open_actions(bridge->world, NULL, 0, &capacity));

    // Allocating may run a finalizer of the host's, which may use the world.
    size_t count;
    uint64_t *actions = lua_newuserdatauv(L, capacity * sizeof *actions, 0);
    bridge_try(L, bridge, skulk_world_open_actions(bridge_world(L, bridge), actions, capacity, &count));
    if (count > capacity) return world_open_actions(L);

    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)actions[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int world_finish(lua_State *L) {
    enum { ACTION = 2, RESULT };
    bridge *bridge = bridge_check(L, SELF_INDEX);
    if (!lua_isinteger(L, ACTION))
        return luaL_error(L, "the action is %s; expected an event's \"action\"", check_describe(L, ACTION));
    uint64_t action = (uint64_t)lua_tointeger(L, ACTION);

    lua_settop(L, RESULT);
    skulk_value result = convert_plain(L, bridge, RESULT, "the action's result");
    return bridge_return_status(L, bridge, skulk_world_finish(bridge->world, action, result));
}

// Returns true, or false and a message. Only a call from inside a callback is the caller's own mistake, and
// raises.
static int return_true_or_message(lua_State *L, const bridge *bridge, skulk_status status) {
    if (status == SKULK_BUSY) bridge_try(L, bridge, status);
    lua_pushboolean(L, status == SKULK_OK);
    if (status == SKULK_OK) return 1;

    lua_pushstring(L, skulk_world_error(bridge->world));
    return 2;
}

static int world_reload(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    return return_true_or_message(L, bridge, skulk_scripts_reload(skulk_scene_scripts(bridge->scene)));
}

static int world_save(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_bytes save;
    bridge_try(L, bridge, skulk_world_save(bridge->world, &save));
    return stack_return_bytes(L, &save);
}

static int world_load(lua_State *L) {
    enum { SAVE = 2 };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    if (lua_type(L, SAVE) != LUA_TSTRING)
        return luaL_error(L, "the save is %s; expected a string from world:save()", check_describe(L, SAVE));

    size_t size;
    const char *save = lua_tolstring(L, SAVE, &size);
    return return_true_or_message(L, bridge, skulk_world_load(bridge->world, save, size));
}

static int world_hash(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    uint64_t hash;
    bridge_try(L, bridge, skulk_world_hash(bridge->world, &hash));

    char digits[2 * sizeof hash + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    lua_pushstring(L, digits);
    return 1;
}

static int world_prepare_paths(lua_State *L) {
    enum { RADIUS = 2 };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    double radius = world_read_radius(L, RADIUS);
    return bridge_return_status(L, bridge, skulk_world_prepare_paths(bridge->world, radius));
}

static int world_prepare_paths_slice(lua_State *L) {
    enum { SECONDS = 2, RADIUS };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    double seconds = luaL_checknumber(L, SECONDS);
    double radius = world_read_radius(L, RADIUS);

    double progress;
    bridge_try(L, bridge, skulk_world_prepare_paths_slice(bridge->world, radius, seconds, &progress));
    lua_pushnumber(L, progress);
    return 1;
}

static int world_request(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    request_push_by_serial(L, bridge, world_check_serial(L));
    return 1;
}

static int world_add_piece(lua_State *L) { return edits_add_piece(L, scene_read_piece); }

// It is also `__gc` and `__close`, so it allows a world that is closed already.
static int world_close(lua_State *L) {
    bridge *bridge = luaL_checkudata(L, SELF_INDEX, WORLD_TYPE);

    // A finalizer that has interrupted a call on the world must not close it.
    if (bridge->world) bridge_world(L, bridge);
    bridge_try(L, bridge, skulk_scene_close(bridge->scene));
    handles_close_world(L, bridge);
    return 0;
}

// Making worlds

static bridge *push_new_world(lua_State *L) {
    lua_gc(L, LUA_GCSTEP, WORLD_KILOBYTES);
    return handles_new_world(L);
}

// The stack of both world_from_table and build_world.
enum { SCENE_TABLE = 1, WORLD_HANDLE };

static int build_world(lua_State *L) {
    bridge *bridge = lua_touserdata(L, WORLD_HANDLE);
    scene_build(L, bridge->scene, bridge, SCENE_TABLE);
    return 0;
}

// skulk.world(table)
static int world_from_table(lua_State *L) {
    lua_settop(L, SCENE_TABLE);
    bridge *bridge = push_new_world(L);
    bridge->scene = scene_create(NULL);
    if (!bridge->scene) return stack_raise_no_memory(L);

    lua_pushcfunction(L, build_world);
    lua_pushvalue(L, SCENE_TABLE);
    lua_pushvalue(L, WORLD_HANDLE);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK) return 1;

    // The threads and the memory of a half-built scene go now, and not at some later collection.
    skulk_scene_close(bridge->scene);
    bridge->scene = NULL;
    return lua_error(L);
}

static skulk_scene_options read_scene_options(lua_State *L, int table) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    if (lua_isnoneornil(L, table)) return options;

    check_keys(L, table, "the scene's options", NAME_LIST("seed", "watch", "edition", "keep_tracks"));
    if (check_push_option(L, table, "keep_tracks", LUA_TBOOLEAN)) options.keep_tracks = lua_toboolean(L, -1);
    options.edition = check_edition(L, table);
    options.has_seed = check_push_option(L, table, "seed", LUA_TNUMBER);
    if (options.has_seed) options.seed = (uint64_t)luaL_checkinteger(L, -1);
    if (check_push_option(L, table, "watch", LUA_TBOOLEAN)) options.watch = lua_toboolean(L, -1);
    return options;
}

// skulk.scene(path [, options])
static int world_from_file(lua_State *L) {
    enum { PATH = 1, OPTIONS };
    const char *path = check_text(L, PATH, "the scene's file");
    skulk_scene_options options = read_scene_options(L, OPTIONS);

    bridge *bridge = push_new_world(L);
    skulk_error error;
    if (skulk_scene_open(path, &options, &bridge->scene, &error) != SKULK_OK) {
        lua_pushstring(L, error.message);
        return lua_error(L);
    }
    bridge_attach(bridge, skulk_scene_world(bridge->scene));
    return 1;
}

// skulk.piece(level [, options])
static int make_piece(lua_State *L) {
    enum { LEVEL = 1, OPTIONS };
    lua_settop(L, OPTIONS);
    const char *name = NULL;
    if (!lua_isnil(L, OPTIONS)) {
        check_keys(L, OPTIONS, "the piece's options", NAME_LIST("name"));
        if (check_push_option(L, OPTIONS, "name", LUA_TNONE)) name = check_text(L, -1, "\"name\"");
    }

    edits_push_piece(L, NULL, LEVEL, name, scene_read_piece);
    return 1;
}

int luaopen_skulk(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"world", world_from_table}, {"scene", world_from_file}, {"piece", make_piece}, {0}};
    static const luaL_Reg methods[] = {{"step", world_step},
                                       {"events", world_events},
                                       {"finish", world_finish},
                                       {"open_actions", world_open_actions},
                                       {"reload", world_reload},
                                       {"save", world_save},
                                       {"load", world_load},
                                       {"hash", world_hash},
                                       {"prepare_paths", world_prepare_paths},
                                       {"prepare_paths_slice", world_prepare_paths_slice},
                                       {"request", world_request},
                                       {"close", world_close},
                                       {0}};
    static const luaL_Reg metamethods[] = {{"__gc", world_close}, {"__close", world_close}, {0}};

    luaL_checkversion(L);
    api_open(L, methods, WAITING_METHODS);
    userdata_add_methods(L, WORLD_TYPE, ENTITY_WORLD_METHODS);
    userdata_add_methods(L, WORLD_TYPE, LISTENING_METHODS);
    userdata_add_methods(L, WORLD_TYPE, RECORDING_METHODS);
    luaL_setfuncs(L, functions, 0);
    host_objects_add_constructor(L);

    // A host can read a piece from a file, so this takes the place of the scripts' method.
    static const luaL_Reg replacements[] = {{"add_piece", world_add_piece}, {0}};
    userdata_add_methods(L, WORLD_TYPE, replacements);

    luaL_getmetatable(L, WORLD_TYPE);
    luaL_setfuncs(L, metamethods, 0);
    lua_pop(L, 1);
    return 1;
}
