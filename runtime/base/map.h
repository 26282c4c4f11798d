// A hash map from non-zero 64-bit keys to words. A zeroed one is empty. It cannot be listed, so no order can
// come from its hashes.
#ifndef SKULK_BASE_MAP_H
#define SKULK_BASE_MAP_H

#include "base/memory.h"

typedef union map_value {
    void *pointer;
    uint32_t number;
} map_value;

typedef struct map_cell {
    uint64_t key;
    map_value value;
} map_cell;

typedef struct map {
    map_cell *cells;
    uint32_t count, capacity;
} map;

/// NULL if `key` is absent. The pointer lasts until the map changes.
map_value *map_find(const map *table, uint64_t key);
/// Finds `key`, or adds it with a zeroed value. NULL if memory runs out.
map_value *map_put(const skulk_allocator *memory, map *table, uint64_t key);
/// After this, map_put cannot fail until the map holds `count` keys.
bool map_reserve(const skulk_allocator *memory, map *table, size_t count);
void map_remove(map *table, uint64_t key);
void map_free(const skulk_allocator *memory, map *table);

#endif
