// Memory for the bindings. It comes from the host's allocator, and every request may fail.
#ifndef SKULK_PLATFORM_HEAP_H
#define SKULK_PLATFORM_HEAP_H

#include "base/memory.h"

/// Zeroed room for `count` items, or NULL. A count of 0 gives a block too, so NULL always means failure.
/// Here and below, a NULL or zeroed `heap` means the C library's.
void *heap_take(const skulk_allocator *heap, size_t count, size_t item_size);
/// On failure returns NULL, and `block` stays as it was.
void *heap_resize(const skulk_allocator *heap, void *block, size_t count, size_t item_size);
void heap_free(const skulk_allocator *heap, const void *block);
/// Copies `length` bytes, and puts a zero after them.
char *heap_copy_text(const skulk_allocator *heap, const char *text, size_t length);

/// A growing array. A zeroed one is empty; free it with `heap_free(heap, list.items)`.
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/// Makes room for `wanted` items in all. False if memory ran out. The arguments are read more than once.
#define list_reserve(heap, list, wanted)                                                                    \
    ((list)->items = heap_grow((heap), (list)->items, &(list)->capacity, (wanted), sizeof(*(list)->items)), \
     (list)->items != NULL && (list)->capacity >= (wanted))

/// Appends an item. False if memory ran out.
#define list_push(heap, list, ...)                      \
    (list_reserve((heap), (list), (list)->count + 1) && \
     ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

/// Behind list_reserve: gives the block to use from now on, which is the old one if memory ran out.
void *heap_grow(const skulk_allocator *heap, void *block, size_t *capacity, size_t wanted, size_t item_size);

#endif
