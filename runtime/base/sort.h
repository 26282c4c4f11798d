// Sorting that gives one order on every platform and allocates nothing, which `qsort` does not promise.
#ifndef SKULK_BASE_SORT_H
#define SKULK_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/// A key, and the index of whatever it belongs to.
typedef struct sort_item {
    uint64_t key;
    uint32_t index;
} sort_item;

/// Sorts by rising key, and keeps the order of equal keys. `spare` has room for `count` items.
void sort_items(sort_item *items, sort_item *spare, size_t count);

/// Sorts by rising value, in place. Keys that are in order already take linear time.
void sort_keys(uint64_t *keys, size_t count);

/// A key that sorts as `value` does. The two zeros have one key.
uint64_t sort_key(double value);

#endif
