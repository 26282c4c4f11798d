// Lists a table's keys in an order that repeats: numbers, strings, booleans, agents, obstacles, and then all
// else in the order of creation. It works in a guarded state only.
#ifndef SKULK_LUA_GUARD_KEYS_H
#define SKULK_LUA_GUARD_KEYS_H

#include "lua/common/stack.h"

/// Pushes a sorted list of the keys of the table at `table`, an absolute index, and gives their number.
size_t keys_push_sorted(lua_State *L, int table);

/// Adds `sorted_keys` and `first_key` to the table of natives on top.
void keys_add_natives(lua_State *L);

/// Gives a value that common/order.h sorts as the key at `index`, an absolute one, should be.
skulk_value keys_view(lua_State *L, int index);

#endif
