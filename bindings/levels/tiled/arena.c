#include "levels/tiled/arena.h"

#include "platform/heap.h"

#include <string.h>

enum { ARENA_BLOCK = 16 << 10 };

typedef struct arena_block {
    struct arena_block *next;
    double room[];
} arena_block;

void *arena_take(arena *memory, size_t count, size_t item_size) {
    if (count > PTRDIFF_MAX / 2 / item_size) return NULL;
    size_t size = (count * item_size / sizeof(double) + 1) * sizeof(double);
    if (size > memory->left) {
        bool alone = size > ARENA_BLOCK / 4;
        arena_block *block = heap_take(memory->heap, sizeof *block + (alone ? size : ARENA_BLOCK), 1);
        if (!block) return NULL;
        block->next = memory->blocks;
        memory->blocks = block;
        if (alone) return block->room;
        memory->free = (char *)block->room;
        memory->left = ARENA_BLOCK;
    }
    memory->free += size;
    memory->left -= size;
    return memory->free - size;
}

const char *arena_copy_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_take(memory, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_free(arena *memory) {
    for (arena_block *block = memory->blocks, *next; block; block = next) {
        next = block->next;
        heap_free(memory->heap, block);
    }
    *memory = (arena){.heap = memory->heap};
}
