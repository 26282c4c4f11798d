// Checks arguments and tables of options. A check that fails raises a Lua error that says what was found and
// what would be right; `what` names the value in that message.
#ifndef SKULK_LUA_COMMON_CHECK_H
#define SKULK_LUA_COMMON_CHECK_H

#include "lua/common/stack.h"

/// A list of names that ends with NULL, as check_keys and check_is_among take it.
#define NAME_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/// Describes a value's type for a message: "nil", "a string", "an agent" and so on.
const char *check_describe(lua_State *L, int index);

/// Gives a finite number.
double check_number(lua_State *L, int index, const char *what);
/// Gives a finite number from 0 up.
double check_non_negative(lua_State *L, int index, const char *what);
/// Gives a string that holds no zero byte. Its text stays Lua's.
const char *check_text(lua_State *L, int index, const char *what);
/// Gives the length of a table that has no keys but 1, 2, 3 and so on.
size_t check_list(lua_State *L, int index, const char *what);
/// Checks that the value is a table, and that each of its keys is among `known`.
void check_keys(lua_State *L, int index, const char *what, const char *const *known);

/// Pushes `table[key]`, read without metamethods, and gives whether that is not nil. If it is not nil, it
/// must have the Lua type `type`, unless that is LUA_TNONE.
bool check_push_option(lua_State *L, int table, const char *key, int type);
/// Pushes the boolean option `table[key]`, and gives it; false if it is absent.
bool check_push_flag(lua_State *L, int table, const char *key);

/// Pushes the option `table.edition`, and gives it; 0 if it is absent.
uint32_t check_edition(lua_State *L, int table);

/// Pushes and gives ` (did you mean "other"?)` if `name` is near one of `names`, and else "".
const char *check_push_suggestion(lua_State *L, const char *name, const char *const *names, size_t count);

/// Whether `name` is in `names`, which ends with NULL.
bool check_is_among(const char *name, const char *const *names);

#endif
