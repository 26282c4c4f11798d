// Helpers for arrays of indices and of sort keys. Each returns false if memory runs out.
#ifndef SKULK_GEOMETRY_ARRAYS_H
#define SKULK_GEOMETRY_ARRAYS_H

#include "base/array.h"
#include "base/sort.h"

/// A run of items in some array.
typedef struct range {
    uint32_t first, count;
} range;

typedef ARRAY(sort_item) sort_array;

/// Makes `array` at least `count` long, and puts `value` in the new items.
bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value);

/// Sorts by rising key, and keeps the order of equal keys. It uses the room past the array's end.
bool sort_array_sort(const skulk_allocator *memory, sort_array *array);

/// Sorts, and keeps only the first item with each key. It leaves room for three times as many more, so a
/// caller that calls it whenever the array is half full does so rarely.
bool sort_array_unique(const skulk_allocator *memory, sort_array *array);

#endif
