// Gives skulk/listen.h to a host in Lua.
#include "lua/host/listening.h"

#include "lua/common/check.h"

#include <skulk/listen.h>

enum { ARGUMENT = 2 };

static uint32_t check_port(lua_State *L, int index) {
    double port = check_non_negative(L, index, "the port");
    if (port > UINT16_MAX || port != (uint32_t)port)
        luaL_error(L, "the port is %f; expected a whole number from 0 to %d", port, UINT16_MAX);
    return (uint32_t)port;
}

static void read_options(lua_State *L, skulk_listen_options *options) {
    check_keys(L, ARGUMENT, "the options", NAME_LIST("port", "token", "socket"));
    if (check_push_option(L, ARGUMENT, "port", LUA_TNONE)) options->port = check_port(L, -1);
    if (check_push_option(L, ARGUMENT, "token", LUA_TNONE)) options->token = check_text(L, -1, "\"token\"");
    if (check_push_option(L, ARGUMENT, "socket", LUA_TBOOLEAN)) options->has_socket = lua_toboolean(L, -1);
}

static int world_listen(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_listen_options options;
    skulk_listen_options_init(&options);
    if (lua_istable(L, ARGUMENT))
        read_options(L, &options);
    else if (!lua_isnoneornil(L, ARGUMENT))
        options.port = check_port(L, ARGUMENT);

    const char *address = NULL;
    bridge_try(L, bridge, skulk_world_listen(bridge_world(L, bridge), &options, &address));
    lua_pushstring(L, address);
    return 1;
}

static int world_stop_listening(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_try(L, bridge, skulk_world_stop_listening(bridge->world));
    return 0;
}

static int world_relay(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    if (!lua_isnoneornil(L, ARGUMENT) && lua_type(L, ARGUMENT) != LUA_TSTRING)
        return luaL_error(L, "the bytes are %s; expected a string", check_describe(L, ARGUMENT));
    size_t size = 0;
    const char *received = lua_tolstring(L, ARGUMENT, &size);

    const void *reply = NULL;
    skulk_status status = skulk_world_relay(bridge->world, received, size, &reply, &size);
    bridge_try_unless_gone(L, bridge, status);

    lua_pushlstring(L, reply, size);
    lua_pushboolean(L, status == SKULK_OK);
    return 2;
}

static int world_end_relay(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_try(L, bridge, skulk_world_end_relay(bridge->world));
    return 0;
}

const luaL_Reg LISTENING_METHODS[] = {{"listen", world_listen},
                                      {"stop_listening", world_stop_listening},
                                      {"relay", world_relay},
                                      {"end_relay", world_end_relay},
                                      {0}};
