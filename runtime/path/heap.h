// A priority queue as a binary heap, least key first. An index may be in it more than once.
#ifndef SKULK_PATH_HEAP_H
#define SKULK_PATH_HEAP_H

#include "mesh/mesh.h"

/// Puts `item` in the hole at `at`, or as far above it as it belongs.
static inline void heap_sift_up(sort_item *items, uint32_t at, sort_item item) {
    for (; at > 0 && items[(at - 1) / 2].key > item.key; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
    items[at] = item;
}

/// The caller has reserved the room.
static inline void heap_push(sort_array *heap, uint64_t key, uint32_t index) {
    ASSERT(heap->count < heap->capacity);
    heap_sift_up(heap->items, heap->count++, (sort_item){key, index});
}

static inline sort_item heap_pop(sort_array *heap) {
    ASSERT(heap->count > 0);
    sort_item *items = heap->items;
    sort_item top = items[0];
    uint32_t count = --heap->count;

    // The last item belongs near the bottom, so the hole sinks all the way and the item rises from there.
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        child += (child + 1 < count) & (items[child + 1].key < items[child].key);
        items[hole] = items[child];
        hole = child;
    }
    heap_sift_up(items, hole, items[count]);
    return top;
}

#endif
