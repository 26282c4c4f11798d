// An arena is a list of blocks. Small requests share one, and a large request gets its own.
#include "base/arena.h"

#include "base/memory.h"

#include <string.h>

enum { SHARED_BLOCK_SIZE = 32 << 10, LARGEST_SMALL_REQUEST = SHARED_BLOCK_SIZE / 4 };

typedef struct arena_block {
    struct arena_block *next;
    double room[];
} arena_block;

// Adds a block, and gives its room.
static void *add_block(arena *arena, size_t size) {
    arena_block *block = memory_take(arena->memory, sizeof *block + size, 1);
    if (!block) return NULL;

    block->next = arena->blocks;
    arena->blocks = block;
    return block->room;
}

void *arena_take_raw(arena *arena, size_t count, size_t item_size) {
    ASSERT(item_size > 0);
    if (count > PTRDIFF_MAX / 2 / item_size) return NULL;

    // The size is rounded up to keep the alignment, and is never 0.
    size_t size = (count * item_size / sizeof(double) + 1) * sizeof(double);
    if (size > arena->unused_size) {
        if (size > LARGEST_SMALL_REQUEST) return add_block(arena, size);

        char *room = add_block(arena, SHARED_BLOCK_SIZE);
        if (!room) return NULL;
        arena->unused = room;
        arena->unused_size = SHARED_BLOCK_SIZE;
    }

    void *taken = arena->unused;
    arena->unused += size;
    arena->unused_size -= size;
    return taken;
}

void *arena_take(arena *arena, size_t count, size_t item_size) {
    void *items = arena_take_raw(arena, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

const char *arena_copy_text(arena *arena, const char *text, size_t length) {
    char *copy = arena_take(arena, length + 1, 1);
    if (copy) memcpy(copy, text, length);
    return copy;
}

void arena_free(arena *arena) {
    while (arena->blocks) {
        arena_block *block = arena->blocks;
        arena->blocks = block->next;
        memory_free(arena->memory, block);
    }
    *arena = (struct arena){.memory = arena->memory};
}
