// Growing arrays of any type. A zeroed one is empty. The macros evaluate `array` more than once.
#ifndef SKULK_BASE_ARRAY_H
#define SKULK_BASE_ARRAY_H

#include "base/memory.h"

#define ARRAY(type)               \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

typedef ARRAY(uint32_t) index_array;

/// Makes room for `wanted` items in all. False, with the array as it was, if memory runs out.
#define array_reserve(memory, array, wanted)  \
    ((size_t)(wanted) <= (array)->capacity || \
     array_grow((memory), &(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/// Appends an item. False, with the array as it was, if memory runs out.
#define array_push(memory, array, ...)                           \
    (array_reserve(memory, array, (size_t)(array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define array_free(memory, array) \
    (memory_free((memory), (array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/// `items` is the address of the array's pointer.
bool array_grow(const skulk_allocator *memory, void *items, uint32_t *capacity, size_t wanted,
                size_t item_size);

#endif
