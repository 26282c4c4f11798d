// Shows values as text without their addresses, which differ from run to run. An object is numbered when it
// is first shown, as in "table: #3".
#ifndef SKULK_LUA_GUARD_NAMING_H
#define SKULK_LUA_GUARD_NAMING_H

#include "lua/common/stack.h"

/// Forgets the numbers given so far in a guarded state, and starts again from 1.
void naming_reset(lua_State *L);

/// Pushes the text for the value at `index`, an absolute index in a guarded state. If Lua's own text for it
/// will do, pushes nothing and gives false.
bool naming_push_name(lua_State *L, int index);

/// Pushes and gives the values from `first` to the top as one text, with spaces between. Unless `is_guarded`,
/// they show as Lua shows them, and any state will do.
const char *naming_push_joined(lua_State *L, int first, bool is_guarded);

/// Pushes the weak table of the number that each object has been given.
void naming_push_numbers(lua_State *L);

/// Pops such a table from a save, and keeps it until the load ends. `count` is the last number that was
/// given.
void naming_stage(lua_State *L, uint64_t count);

/// After a load, the numbers are those that were staged, or start afresh. After a refused one they stay.
void naming_end_staging(lua_State *L, bool is_loaded);

#endif
