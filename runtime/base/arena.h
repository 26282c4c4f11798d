// Memory that is all given back at once.
#ifndef SKULK_BASE_ARENA_H
#define SKULK_BASE_ARENA_H

#include <skulk/types.h>

/// A zeroed arena with its `memory` set is empty.
typedef struct arena {
    const skulk_allocator *memory;
    struct arena_block *blocks;
    char *unused; ///< The rest of the block that small requests are cut from.
    size_t unused_size;
} arena;

/// Zeroed room for `count` items, aligned as a double is. NULL if memory runs out.
void *arena_take(arena *arena, size_t count, size_t item_size);

/// The same, but the room is not zeroed.
void *arena_take_raw(arena *arena, size_t count, size_t item_size);

/// Copies `length` bytes, and puts a zero after them. NULL if memory runs out.
const char *arena_copy_text(arena *arena, const char *text, size_t length);

/// Frees all that was taken, and leaves the arena empty.
void arena_free(arena *arena);

#endif
