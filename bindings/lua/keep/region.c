// Takes memory from an arena, and raises Lua's error when there is none.
#include "lua/keep/region.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 400 };

static void *take(region *region, size_t count, size_t item_size) {
    void *items = arena_take_raw(&region->arena, count, item_size);
    if (!items) stack_raise_no_memory(region->L);
    return items;
}

void *region_take(region *region, size_t count, size_t item_size) {
    return memset(take(region, count, item_size), 0, count * item_size);
}

void region_free(region *region) { arena_free(&region->arena); }

void region_grow(region *region, void *items, uint32_t *capacity, size_t item_size) {
    enum { LEAST_CAPACITY = 16 };
    if (*capacity > UINT32_MAX / 2) stack_raise_no_memory(region->L);
    uint32_t grown_capacity = *capacity ? 2 * *capacity : LEAST_CAPACITY;

    void *old;
    void *grown = take(region, grown_capacity, item_size);
    memcpy(&old, items, sizeof old);
    if (old) memcpy(grown, old, *capacity * item_size);

    memcpy(items, &grown, sizeof grown);
    *capacity = grown_capacity;
}

// A map only asks for new blocks, and frees old ones.
static void *allocate_for_map(void *user, void *block, size_t size) {
    ASSERT(!block || size == 0);
    (void)block;
    return size > 0 ? arena_take_raw(user, size, 1) : NULL;
}

map_value *region_put(region *region, map *map, uint64_t key) {
    skulk_allocator memory = {allocate_for_map, &region->arena};
    map_value *value = map_put(&memory, map, key);
    if (!value) stack_raise_no_memory(region->L);
    return value;
}

void region_reserve(region *region, map *map, size_t count) {
    skulk_allocator memory = {allocate_for_map, &region->arena};
    if (!map_reserve(&memory, map, count)) stack_raise_no_memory(region->L);
}

void region_sort(region *region, sort_item *items, size_t count) {
    if (count > 1) sort_items(items, take(region, count, sizeof *items), count);
}

const char *region_format(region *region, const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t size = strlen(text) + 1;
    return memcpy(take(region, size, 1), text, size);
}
