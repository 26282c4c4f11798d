// Between Lua's values and Skulk's, and the checking of arguments. All of these may raise Lua errors; `what`
// names the value in those.
#ifndef SKULK_LUA_CONVERT_H
#define SKULK_LUA_CONVERT_H

#include "lua/api/bridge.h"

/// What copying an entry of a table costs a script.
enum { ENTRY_WORK = 8 };

/// Any value but a table, a function and the like, for which it gives false. `side` may be NULL, to compare
/// keys.
bool convert_view(lua_State *L, const bridge *side, int index, skulk_value *out);
/// A plain value, with its tables' keys in order. It pushes one value, which holds the entries; the result
/// lasts while that and the original do.
skulk_value convert_plain(lua_State *L, const bridge *side, int index, const char *what);
/// For a field: as convert_plain, but on the scripts' side what is not small and plain becomes an object.
skulk_value convert_field(lua_State *L, const bridge *side, int index, const char *what);
/// The entries of a table of fields, in order, without the keys in `skipped`, a list that ends with NULL. It
/// pushes one value, as convert_plain does.
const skulk_entry *convert_fields(lua_State *L, const bridge *side, int index, const char *const *skipped,
                                  size_t *count);
void convert_push(lua_State *L, bridge *side, const skulk_value *value);

#endif
