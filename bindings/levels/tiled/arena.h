// Memory that is all given back at once.
#ifndef SKULK_LEVELS_ARENA_H
#define SKULK_LEVELS_ARENA_H

#include <skulk/types.h>

/// One with only its `heap` set is empty.
typedef struct arena {
    const skulk_allocator *heap;
    struct arena_block *blocks;
    char *free;
    size_t left;
} arena;

/// Zeroed room for `count` items, or NULL.
void *arena_take(arena *memory, size_t count, size_t item_size);
const char *arena_copy_text(arena *memory, const char *text, size_t length);
void arena_free(arena *memory);

#endif
