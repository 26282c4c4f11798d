// Growing arrays of any type. The macros take an array's address, and evaluate their arguments more than
// once, but for the item that is pushed.
#ifndef SKULK_BASE_ARRAY_H
#define SKULK_BASE_ARRAY_H

#include "base/memory.h"

/// A zeroed array is empty, and its `items` stay NULL until there is room for one. Growing moves the items.
#define ARRAY(type)               \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

typedef ARRAY(uint32_t) index_array;

/// The item at `index`, to read or to assign. It asserts that the index is in range.
#define array_at(array, index) (*(ASSERT((size_t)(index) < (array)->count), &(array)->items[index]))

/// Makes room for `wanted` items in all. False, with the array as it was, if memory runs out.
#define array_reserve(memory, array, wanted)  \
    ((size_t)(wanted) <= (array)->capacity || \
     array_grow((memory), &(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/// Appends an item. False, with the array as it was, if memory runs out.
#define array_push(memory, array, ...)                           \
    (array_reserve(memory, array, (size_t)(array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/// Frees the items, and leaves the array empty.
#define array_free(memory, array) \
    (memory_free((memory), (array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/// Whether an index is among the items. It looks at each in turn, so it suits short arrays.
static inline bool index_array_has(const index_array *array, uint32_t index) {
    for (uint32_t i = 0; i < array->count; i++)
        if (array->items[i] == index) return true;
    return false;
}

/// The slow half of array_reserve. `items` is the address of the array's pointer.
bool array_grow(const skulk_allocator *memory, void *items, uint32_t *capacity, size_t wanted,
                size_t item_size);

#endif
