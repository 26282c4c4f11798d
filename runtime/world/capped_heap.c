// Counts blocks by a header before each.
#include "world/capped_heap.h"

#include "base/memory.h"

/// Its size keeps the block after it aligned for anything.
typedef union block_header {
    size_t size; ///< With the header.
    char room[16];
} block_header;

static void *reallocate(void *user, void *block, size_t size) {
    capped_heap *heap = user;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    size_t others = heap->used - (header ? header->size : 0);
    if (size == 0) {
        heap->used = others;
        memory_free(&heap->inner, header);
        return NULL;
    }

    size_t room = heap->limit - others;
    if (room < sizeof *header || size > room - sizeof *header) return NULL;
    header = memory_resize(&heap->inner, header, sizeof *header + size, 1);
    if (!header) return NULL;

    header->size = sizeof *header + size;
    heap->used = others + header->size;
    return header + 1;
}

skulk_allocator capped_heap_allocator(capped_heap *heap) { return (skulk_allocator){reallocate, heap}; }
