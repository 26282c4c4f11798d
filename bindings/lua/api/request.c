// The handles of requests for paths. They have no finalizer, since no run may depend on the collector.
#include "lua/api/request.h"

#include "lua/api/handles.h"
#include "lua/api/paths.h"

typedef struct request_handle {
    skulk_request id;
    bridge *bridge;
} request_handle;

// A handle keeps its world alive, and the path that it has collected.
enum { WORLD_USER_VALUE = 1, PATH_USER_VALUE, USER_VALUE_COUNT = PATH_USER_VALUE };

static request_handle *push_new_handle(lua_State *L, bridge *bridge) {
    request_handle *handle = lua_newuserdatauv(L, sizeof *handle, USER_VALUE_COUNT);
    *handle = (request_handle){.bridge = bridge};
    luaL_setmetatable(L, REQUEST_TYPE);

    handles_push_world(L, bridge);
    lua_setiuservalue(L, -2, WORLD_USER_VALUE);
    return handle;
}

void request_open(lua_State *L, bridge *bridge) {
    ASSERT(!bridge_is_for_scripts(bridge));
    path_arguments asked = paths_read_arguments(L, bridge);
    request_handle *handle = push_new_handle(L, bridge);
    bridge_try(
        L, bridge,
        skulk_world_request_path(bridge_world(L, bridge), asked.from, asked.to, &asked.options, &handle->id));
}

void request_push_by_serial(lua_State *L, bridge *bridge, uint64_t serial) {
    skulk_request id;
    if (skulk_world_request(bridge->world, serial, &id) == SKULK_OK)
        push_new_handle(L, bridge)->id = id;
    else
        lua_pushnil(L);
}

// Methods

static const request_handle *begin_method(lua_State *L) {
    const request_handle *self = luaL_checkudata(L, SELF_INDEX, REQUEST_TYPE);
    bridge_world(L, self->bridge);
    return self;
}

// Gives the path that the handle has collected, or else false and "gone".
static int return_for_closed(lua_State *L) {
    if (lua_getiuservalue(L, SELF_INDEX, PATH_USER_VALUE) != LUA_TNIL) return 1;

    lua_pushboolean(L, false);
    lua_pushliteral(L, "gone");
    return 2;
}

// The world is asked even if the handle has a path, since a load may have opened the request again.
static int request_poll(lua_State *L) {
    const request_handle *self = begin_method(L);
    const skulk_path *path;
    skulk_status status = skulk_request_poll(self->bridge->world, self->id, &path);
    if (status == SKULK_GONE) return return_for_closed(L);
    bridge_try(L, self->bridge, status);

    if (path)
        paths_push(L, self->bridge, path);
    else
        lua_pushnil(L);

    lua_pushvalue(L, -1);
    lua_setiuservalue(L, SELF_INDEX, PATH_USER_VALUE);
    return 1;
}

static int request_cancel(lua_State *L) {
    const request_handle *self = begin_method(L);
    return bridge_return_status(L, self->bridge, skulk_request_cancel(self->bridge->world, self->id));
}

// The type

static int request_tostring(lua_State *L) {
    const request_handle *self = luaL_checkudata(L, SELF_INDEX, REQUEST_TYPE);
    lua_pushfstring(L, "request #%I", (lua_Integer)self->id.serial);
    return 1;
}

static int request_index(lua_State *L) {
    const request_handle *self = lua_touserdata(L, SELF_INDEX);
    if (userdata_key_is(L, "id"))
        lua_pushinteger(L, (lua_Integer)self->id.serial);
    else
        userdata_push_method(L);
    return 1;
}

void request_define_type(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__tostring", request_tostring}, {0}};
    static const luaL_Reg methods[] = {{"poll", request_poll}, {"cancel", request_cancel}, {0}};
    static const userdata_type type = {
        .name = REQUEST_TYPE, .metamethods = metamethods, .methods = methods, .index = request_index};
    userdata_define(L, &type);
}
