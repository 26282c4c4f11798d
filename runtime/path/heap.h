// A queue of nodes, least key first. A node may be in it more than once.
#ifndef SKULK_PATH_HEAP_H
#define SKULK_PATH_HEAP_H

#include "geometry/strokes.h"

static inline void heap_rise(sort_item *items, uint32_t at, sort_item item) {
    for (; at > 0 && items[(at - 1) / 2].key > item.key; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
    items[at] = item;
}

/// There must be room.
static inline void heap_push(sort_array *heap, uint64_t key, uint32_t node) {
    heap_rise(heap->items, heap->count++, (sort_item){key, node});
}

static inline sort_item heap_pop(sort_array *heap) {
    sort_item *items = heap->items, top = items[0];
    uint32_t count = --heap->count, at = 0;
    // The last item belongs near the bottom, so the hole sinks all the way and it rises from there.
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += (child + 1 < count) & (items[child + 1].key < items[child].key);
        items[at] = items[child];
        at = child;
    }
    heap_rise(items, at, items[count]);
    return top;
}

#endif
