// Memory for one job on the scripts' state, such as a save. A Lua error can leave the job at any call, so all
// that it takes is freed together, by whoever made the protected call.
#ifndef SKULK_LUA_KEEP_REGION_H
#define SKULK_LUA_KEEP_REGION_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "base/sort.h"
#include "lua/common/stack.h"

/// Set `L` and the arena's `memory`, and zero the rest. Each function raises Lua's error if memory runs out.
typedef struct region {
    lua_State *L;
    arena arena;
} region;

/// Gives zeroed memory.
void *region_take(region *region, size_t count, size_t item_size);
void region_free(region *region);

/// Appends to an ARRAY whose items are in the region.
#define region_push(region, array, ...)                                                       \
    ((array)->count == (array)->capacity                                                      \
         ? region_grow((region), &(array)->items, &(array)->capacity, sizeof *(array)->items) \
         : (void)0,                                                                           \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
void region_grow(region *region, void *items, uint32_t *capacity, size_t item_size);

/// As map_put and map_reserve, for a map whose cells are in the region. Nothing may be removed from it.
map_value *region_put(region *region, map *map, uint64_t key);
void region_reserve(region *region, map *map, size_t count);

/// Gives the pointer under `key`, or NULL.
static inline void *region_find(const map *map, uint64_t key) {
    const map_value *found = map_find(map, key);
    return found ? found->pointer : NULL;
}

void region_sort(region *region, sort_item *items, size_t count);

/// As printf.
const char *region_format(region *region, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
