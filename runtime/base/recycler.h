// An allocator that keeps a bounded stock of freed small blocks, so that the tracks, events and messages of a
// steady step cost no allocation, while the memory of a burst still goes back to the host.
#ifndef SKULK_BASE_RECYCLER_H
#define SKULK_BASE_RECYCLER_H

#include "base/memory.h"

enum {
    RECYCLER_GRAIN = 16,   ///< Every block, with its header, is a whole number of grains of this many bytes.
    RECYCLER_CLASSES = 64, ///< Only a block of fewer grains than this is kept in stock.
};

typedef struct recycler {
    skulk_allocator allocator; ///< What its users allocate through. The blocks are aligned to 8 bytes.
    const skulk_allocator *source;
    union recycled *stock[RECYCLER_CLASSES]; ///< A list of free blocks for each number of grains.
    size_t stocked_bytes;
    size_t used_bytes;

    // A burst that comes once is not worth a stock, and one that comes again is.
    size_t returned_bytes; ///< Of small blocks that went back to the source for want of room in the stock.
    size_t earned_bytes;   ///< How many of those have been needed again.
} recycler;

/// Starts an empty recycler that takes its memory from `source`. Neither may move afterwards.
void recycler_init(recycler *recycler, const skulk_allocator *source);

/// Gives the stock back to the source. Blocks in use are their owners' to free, before this.
void recycler_empty(recycler *recycler);

#endif
