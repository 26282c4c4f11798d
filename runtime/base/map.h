// A hash map from 64-bit keys to pointers or numbers. It cannot be listed, so that no order in the simulation
// can come from its hashes.
#ifndef SKULK_BASE_MAP_H
#define SKULK_BASE_MAP_H

#include "base/memory.h"

typedef union map_value {
    void *pointer;
    uint32_t number;
} map_value;

typedef struct map_cell {
    uint64_t key; ///< 0 in an empty cell, so 0 can never be stored as a key.
    map_value value;
} map_cell;

/// A zeroed map is empty.
typedef struct map {
    map_cell *cells;
    uint32_t count;
    uint32_t capacity; ///< A power of two, or 0.
} map;

/// The value of `key`, or NULL if it is absent, as 0 always is. The pointer lasts until the map changes.
map_value *map_find(const map *map, uint64_t key);

/// Finds `key`, which must not be 0, or adds it with a zeroed value. NULL if memory runs out.
map_value *map_put(const skulk_allocator *memory, map *map, uint64_t key);

/// Makes room, so that map_put cannot fail until the map holds `count` keys. False if memory runs out.
bool map_reserve(const skulk_allocator *memory, map *map, size_t count);

/// Removes `key`, if it is there.
void map_remove(map *map, uint64_t key);

/// Frees the map's memory, and leaves it empty.
void map_free(const skulk_allocator *memory, map *map);

#endif
