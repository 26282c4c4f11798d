// Converts between Lua's values and skulk_value. A plain value is nil, a boolean, a number, a string, a
// point, an agent, or a table of those. `what` names the value in errors.
//
// A converted value points into Lua's memory. Each function that makes one pushes an anchor, which holds the
// entries of its tables, or is nil. The result lasts for as long as both the anchor and the original do.
#ifndef SKULK_LUA_API_CONVERT_H
#define SKULK_LUA_API_CONVERT_H

#include "lua/api/bridge.h"

/// What copying an entry of a table costs a script.
enum { ENTRY_WORK = 8 };

/// Reads a plain value that is no table, and pushes nothing. Gives false for any other value.
bool convert_view(lua_State *L, const bridge *bridge, int index, skulk_value *out);

/// Converts a plain value, with the keys of its tables in order, and raises an error for any other.
skulk_value convert_plain(lua_State *L, bridge *bridge, int index, const char *what);

/// Converts a value for a field. On a host's side this is convert_plain. On the scripts' side, a table, a
/// long string and any value that is not plain become an object, which is on loan.
skulk_value convert_field(lua_State *L, bridge *bridge, int index, const char *what);

/// Converts a table of fields, in the order of their names, with one anchor for all. It leaves out the names
/// in `skipped`, which ends with NULL.
const skulk_entry *convert_fields(lua_State *L, bridge *bridge, int index, const char *const *skipped,
                                  size_t *count);

/// Pushes a copy of `value`. An object is pushed as itself on the scripts' side, and as nil on a host's.
void convert_push(lua_State *L, bridge *bridge, const skulk_value *value);

#endif
