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

#endif
