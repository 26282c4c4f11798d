// Gives skulk/record.h to a host in Lua.
#include "lua/host/recording.h"

#include "lua/common/check.h"

#include <skulk/record.h>

enum { OPTIONS = 2 };

static size_t check_bytes(lua_State *L, int index) {
    double bytes = check_non_negative(L, index, "\"memory_limit\"");
    if (bytes > UINT32_MAX || bytes != (uint32_t)bytes)
        luaL_error(L, "\"memory_limit\" is %f; expected a whole number of bytes, up to 1 GiB", bytes);
    return (size_t)bytes;
}

static int world_record(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_record_options options;
    skulk_record_options_init(&options);
    if (!lua_isnoneornil(L, OPTIONS)) {
        check_keys(L, OPTIONS, "the options", NAME_LIST("seconds", "memory_limit"));
        if (check_push_option(L, OPTIONS, "seconds", LUA_TNONE))
            options.seconds = check_non_negative(L, -1, "\"seconds\"");
        if (check_push_option(L, OPTIONS, "memory_limit", LUA_TNONE))
            options.memory_limit = check_bytes(L, -1);
    }

    bridge_try(L, bridge, skulk_world_record(bridge_world(L, bridge), &options));
    return 0;
}

static int world_recording(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_bytes recording;
    bridge_try(L, bridge, skulk_world_recording(bridge->world, &recording));
    return stack_return_bytes(L, &recording);
}

static int world_stop_recording(lua_State *L) {
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_try(L, bridge, skulk_world_stop_recording(bridge->world));
    return 0;
}

const luaL_Reg RECORDING_METHODS[] = {
    {"record", world_record}, {"recording", world_recording}, {"stop_recording", world_stop_recording}, {0}};
