// One order for a table's keys, which no address or hash decides: numbers, strings, booleans, agents,
// obstacles, and then all else by age.
#ifndef SKULK_LUA_ORDER_H
#define SKULK_LUA_ORDER_H

#include "lua/guard/sandbox.h"

/// Sorts by key and, where two points are equal, by value.
void order_sort(skulk_entry *entries, size_t count);

/// In a sandbox: pushes a list of the keys of `table`, with the value at `extra` among them unless that is 0
/// or nil. Gives how many.
size_t order_push_keys(lua_State *L, int table, int extra);

/// Adds `sorted_keys` and `first_key` to the table on top.
void order_add_natives(lua_State *L);

#endif
