// One order for values, which no address or hash decides: numbers, strings, booleans, agents, points, and
// then tables and objects.
#ifndef SKULK_LUA_COMMON_ORDER_H
#define SKULK_LUA_COMMON_ORDER_H

#include <skulk/types.h>

/// Whether `a` comes before `b`. Objects go by `as.integer`, where the caller puts their creation numbers.
bool order_is_before(const skulk_value *a, const skulk_value *b);

/// Sorts by key. Two keys can be equal points, and those entries go by value.
void order_sort(skulk_entry *entries, size_t count);

#endif
