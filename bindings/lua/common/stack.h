// Small steps on the stack of any Lua state, and assertions of its balance.
//
// Unless it says otherwise, every function in bindings/lua that takes a lua_State may raise a Lua error, and
// leaves the stack as it found it. A comment such as `// Stack: table, key` lists the top values, lowest
// first.
#ifndef SKULK_LUA_COMMON_STACK_H
#define SKULK_LUA_COMMON_STACK_H

#include "base/memory.h"

#include <lauxlib.h>
#include <lua.h>

/// MARK_STACK notes the height of the stack, once in a function. ASSERT_PUSHED asserts that the stack has
/// grown by `count` values since then. Neither costs anything in a build without assertions.
#ifdef SKULK_ASSERTIONS
#define MARK_STACK(L) const int marked_top = lua_gettop(L)
#define ASSERT_PUSHED(L, count) ASSERT(lua_gettop(L) == marked_top + (count))
#else
#define MARK_STACK(L) ((void)0)
#define ASSERT_PUSHED(L, count) ((void)0)
#endif

/// Where a function that runs under a protected call finds the light userdata with its arguments.
enum { CONTEXT_INDEX = 1 };

/// Reads nil, a boolean, a number or a string, whose text stays Lua's. Gives false for any other value.
static inline bool stack_view_scalar(lua_State *L, int index, skulk_value *out) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: out->kind = SKULK_NIL; return true;
    case LUA_TBOOLEAN: *out = skulk_boolean(lua_toboolean(L, index)); return true;
    case LUA_TNUMBER:
        if (lua_isinteger(L, index))
            *out = skulk_integer(lua_tointeger(L, index));
        else
            *out = skulk_number(lua_tonumber(L, index));
        return true;
    case LUA_TSTRING:
        out->kind = SKULK_STRING;
        out->as.string.text = lua_tolstring(L, index, &out->as.string.length);
        return true;
    default: return false;
    }
}

/// Pushes `number` and gives 1, to end a lua_CFunction.
static inline int stack_return_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

/// Pops the top value, and adds it to the end of the table at `list`.
void stack_append(lua_State *L, int list);

/// Counts all the keys of the table at `table`, which is an absolute index.
size_t stack_count_keys(lua_State *L, int table);

/// Pushes a new table with this `__mode`.
void stack_push_weak_table(lua_State *L, const char *mode);

/// Adds functions to the table on top. Each becomes a closure, because a bare C function has no memory of its
/// own, and so no creation number by which a guard could sort it as a key.
void stack_add_functions(lua_State *L, const luaL_Reg *functions);

/// Pushes a string. If memory runs out it pushes nothing and gives false, without raising an error, so the
/// caller can still free `bytes`.
bool stack_try_push_string(lua_State *L, const void *bytes, size_t size);

/// Pushes `bytes` as a string and gives 1, to end a lua_CFunction. They are freed even if memory runs out.
int stack_return_bytes(lua_State *L, skulk_bytes *bytes);

/// Raises Lua's own error for a failed allocation.
int stack_raise_no_memory(lua_State *L);

#endif
