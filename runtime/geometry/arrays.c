// Helpers for arrays of indices and of sort keys.
#include "geometry/arrays.h"

bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value) {
    // Most of these arrays have an item for each face or edge, and each obstacle adds a few of those. Without
    // room to spare, the first obstacle on a vast level would have them all copied in the middle of a frame.
    enum { ITEMS_PER_SPARE = 32 };
    size_t wanted = count > array->capacity ? (size_t)count + count / ITEMS_PER_SPARE : count;
    if (!array_reserve(memory, array, wanted)) return false;

    for (uint32_t i = array->count; i < count; i++) array->items[i] = value;
    if (count > array->count) array->count = count;
    return true;
}

bool sort_array_sort(const skulk_allocator *memory, sort_array *array) {
    if (array->count < 2) return true;
    if (!array_reserve(memory, array, 2 * (size_t)array->count)) return false;

    sort_items(array->items, array->items + array->count, array->count);
    return true;
}

bool sort_array_unique(const skulk_allocator *memory, sort_array *array) {
    if (!sort_array_sort(memory, array)) return false;

    sort_item *items = array->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < array->count; i++)
        if (kept == 0 || items[i].key != items[kept - 1].key) items[kept++] = items[i];
    array->count = kept;

    return array_reserve(memory, array, 4 * (size_t)kept);
}
