// Helpers for arrays of indices and of sort keys.
#include "geometry/arrays.h"

bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value) {
    if (!array_reserve(memory, array, count)) return false;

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
