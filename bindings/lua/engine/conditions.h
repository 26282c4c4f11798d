// `skulk.when`: conditions, and the rules that are made of them.
#ifndef SKULK_LUA_ENGINE_CONDITIONS_H
#define SKULK_LUA_ENGINE_CONDITIONS_H

#include "lua/common/stack.h"

#include <skulk/machine.h>

/// Defines both types, and adds `when` and `negate` to the table of natives on top.
void conditions_add_natives(lua_State *L);

/// Each gives NULL if the value is of another type. The struct lasts for as long as the value does.
const skulk_condition *conditions_to_condition(lua_State *L, int index);
const skulk_rule *conditions_to_rule(lua_State *L, int index);

/// More than any condition is taken apart into.
enum { MOST_CONDITION_VALUES = 512 };

/// Pushes the values that the condition at `index` is made of, and gives their count. Saves hold these.
int conditions_take_apart(lua_State *L, int index);

/// Replaces so many values on top with the condition that they make. They may be forged.
void conditions_put_together(lua_State *L, int count);

#endif
