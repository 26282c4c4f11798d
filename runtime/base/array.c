// How arrays grow.
#include "base/array.h"

#include <string.h>

enum { MOST_ITEMS = INT32_MAX, LARGE_ARRAY_ITEMS = 1024 };

static size_t choose_capacity(uint32_t capacity, size_t wanted) {
    // Large arrays are most of an agent's memory, so they keep less in reserve.
    size_t growth = capacity < LARGE_ARRAY_ITEMS ? capacity / 2 + 1 : capacity / 8;
    size_t grown = capacity + growth;
    return grown < wanted || grown > MOST_ITEMS ? wanted : grown;
}

bool array_grow(const skulk_allocator *memory, void *items, uint32_t *capacity, size_t wanted,
                size_t item_size) {
    if (wanted > MOST_ITEMS) return false;
    size_t grown = choose_capacity(*capacity, wanted);

    // The pointer has the array's own type, so it may not be read or written as a `void *`.
    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(memory, block, grown, item_size);
    if (!block) return false;

    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}
