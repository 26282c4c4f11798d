// An allocator that passes requests on to another, and refuses them past a limit.
#ifndef SKULK_WORLD_CAPPED_HEAP_H
#define SKULK_WORLD_CAPPED_HEAP_H

#include <skulk/types.h>

typedef struct capped_heap {
    skulk_allocator inner;
    size_t used, limit; ///< In bytes.
} capped_heap;

/// `heap` must outlast the blocks, and serves one thread at a time.
skulk_allocator capped_heap_allocator(capped_heap *heap);

#endif
