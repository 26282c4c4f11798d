// An allocator that keeps a bounded stock of freed small blocks, so that the tracks, events and messages of a
// steady step cost no allocation, while the memory of a burst still goes back to the host.
#ifndef SKULK_BASE_RECYCLER_H
#define SKULK_BASE_RECYCLER_H

#include "base/memory.h"

enum { RECYCLER_GRAIN = 16, RECYCLER_CLASSES = 64 };

typedef struct recycler {
    skulk_allocator allocator; ///< Its blocks are aligned to 8 bytes.
    const skulk_allocator *source;
    union recycled *stock[RECYCLER_CLASSES];
    size_t stocked_bytes, used_bytes;
} recycler;

/// `pool` must not move afterwards.
void recycler_init(recycler *pool, const skulk_allocator *source);
/// Gives the stock back. Blocks in use are their owners' to free, before this.
void recycler_empty(recycler *pool);

#endif
