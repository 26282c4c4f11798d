// The types of userdata that Skulk gives to Lua. They are named here, at the bottom, because messages and the
// order of keys must tell them apart. Their methods are in api/ and engine/.
#ifndef SKULK_LUA_COMMON_USERDATA_H
#define SKULK_LUA_COMMON_USERDATA_H

#include "lua/common/stack.h"

#include <skulk/query.h>

// The names of their metatables in the registry. `getmetatable` gives a script these names.
#define WORLD_TYPE "skulk.World"
#define AGENT_TYPE "skulk.Agent"
#define OBSTACLE_TYPE "skulk.Obstacle"
#define REQUEST_TYPE "skulk.Request"
#define HANDLE_TYPE "skulk.Handle"
#define VECTOR_TYPE "skulk.Vector"
#define CONDITION_TYPE "skulk.Condition"
#define RULE_TYPE "skulk.Rule"

/// The userdata of a world's handle, which api/bridge.h defines.
typedef struct bridge bridge;

typedef struct agent_handle {
    skulk_agent id;
    bridge *bridge;
    bool is_held; ///< The handle has called skulk_agent_hold, so the agent stays readable after its removal.
} agent_handle;

typedef struct obstacle_handle {
    skulk_obstacle id;
    bridge *bridge;
} obstacle_handle;

/// One of the game's own objects.
typedef struct host_object {
    uint64_t id;
    char type[SKULK_MOST_TYPE_BYTES + 1];
} host_object;

/// Reads the game's object at `index` as a SKULK_HANDLE, whose type stays Lua's. False for any other value.
static inline bool userdata_view_handle(lua_State *L, int index, skulk_value *out) {
    const host_object *object = luaL_testudata(L, index, HANDLE_TYPE);
    if (object) *out = skulk_handle(object->type, object->id);
    return object != NULL;
}

/// Describes a type to userdata_define. Any member but `name` may be NULL.
typedef struct userdata_type {
    const char *name;
    const luaL_Reg *metamethods;
    const luaL_Reg *methods;
    const luaL_Reg *more_methods; ///< Those that a higher layer adds.
    /// The `__index` function, whose upvalue is the table of methods. Without one, `__index` is that table.
    lua_CFunction index;
} userdata_type;

/// Makes the type's metatable in the registry, where scripts cannot reach it.
void userdata_define(lua_State *L, const userdata_type *type);

/// Adds methods to a type that has been defined with an `index`.
void userdata_add_methods(lua_State *L, const char *name, const luaL_Reg *methods);

/// The arguments of `__index` and `__newindex`. Only Lua calls these, and only on their own type.
enum { SELF_INDEX = 1, KEY_INDEX, VALUE_INDEX };

/// For a type's `index` function: pushes the method that the key names, or nil. Gives that value's type.
static inline int userdata_push_method(lua_State *L) {
    lua_pushvalue(L, KEY_INDEX);
    return lua_rawget(L, lua_upvalueindex(1));
}

/// For a type's `index` function: whether the key is `name`.
static inline bool userdata_key_is(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    bool is_equal = lua_rawequal(L, KEY_INDEX, -1);
    lua_pop(L, 1);
    return is_equal;
}

#endif
