#include "base/array.h"

#include <string.h>

enum { MOST_ITEMS = INT32_MAX };

bool array_grow(const skulk_allocator *memory, void *items, uint32_t *capacity, size_t wanted,
                size_t item_size) {
    if (wanted > MOST_ITEMS) return false;
    // Large arrays are most of an agent's memory, so they keep less in reserve.
    size_t grown = (size_t)*capacity + (*capacity < 1024 ? *capacity / 2 + 1 : *capacity / 8);
    if (grown < wanted || grown > MOST_ITEMS) grown = wanted;
    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(memory, block, grown, item_size);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}
