// Hands out the memory of a few large blocks.
#include "lua/keep/region.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_SIZE = 32 * 1024, ALIGNMENT = alignof(max_align_t), LONGEST_TEXT = 400 };

typedef struct region_block {
    struct region_block *next;
    alignas(max_align_t) char bytes[];
} region_block;

static char *add_block(region *region, size_t size) {
    region_block *block = memory_take(region->memory, sizeof *block + size, 1);
    if (!block) return NULL;

    block->next = region->blocks;
    region->blocks = block;
    return block->bytes;
}

// Gives NULL if memory runs out.
static void *try_take(region *region, size_t size) {
    if (size > BLOCK_SIZE / 4) return add_block(region, size);

    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (size > region->unused_size) {
        char *bytes = add_block(region, BLOCK_SIZE);
        if (!bytes) return NULL;
        region->unused = bytes;
        region->unused_size = BLOCK_SIZE;
    }

    region->unused_size -= size;
    return region->unused + region->unused_size;
}

static void *take(region *region, size_t count, size_t item_size) {
    void *items = count <= SIZE_MAX / 2 / item_size ? try_take(region, count * item_size) : NULL;
    if (!items) stack_raise_no_memory(region->L);
    return items;
}

void *region_take(region *region, size_t count, size_t item_size) {
    return memset(take(region, count, item_size), 0, count * item_size);
}

void region_free(region *region) {
    while (region->blocks) {
        region_block *block = region->blocks;
        region->blocks = block->next;
        memory_free(region->memory, block);
    }
    region->unused_size = 0;
}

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
    return size > 0 ? try_take(user, size) : NULL;
}

map_value *region_put(region *region, map *map, uint64_t key) {
    skulk_allocator memory = {allocate_for_map, region};
    map_value *value = map_put(&memory, map, key);
    if (!value) stack_raise_no_memory(region->L);
    return value;
}

void region_reserve(region *region, map *map, size_t count) {
    skulk_allocator memory = {allocate_for_map, region};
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
