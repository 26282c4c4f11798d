#include "base/recycler.h"

#include <string.h>

// AddressSanitizer can only see a use after free if blocks really are freed.
#ifdef __SANITIZE_ADDRESS__
enum { MOST_STOCKED_BYTES = 1 };
#else
enum { MOST_STOCKED_BYTES = 512 << 10 };
#endif

// What stands before each block.
typedef union recycled {
    uint64_t grains;      // While it is in use.
    union recycled *next; // While it is in stock.
} recycled;

static recycled *take(recycler *pool, size_t grains) {
    recycled *head = grains < RECYCLER_CLASSES ? pool->stock[grains] : NULL;
    if (head) {
        pool->stock[grains] = head->next;
        pool->stocked_bytes -= grains * RECYCLER_GRAIN;
    } else {
        head = memory_take(pool->source, grains, RECYCLER_GRAIN);
    }
    if (!head) return NULL;
    head->grains = grains;
    pool->used_bytes += grains * RECYCLER_GRAIN;
    return head;
}

static void give_back(recycler *pool, recycled *head) {
    size_t grains = (size_t)head->grains, size = grains * RECYCLER_GRAIN;
    pool->used_bytes -= size;
    if (grains >= RECYCLER_CLASSES || pool->stocked_bytes + size > MOST_STOCKED_BYTES) {
        memory_free(pool->source, head);
        return;
    }
    head->next = pool->stock[grains];
    pool->stock[grains] = head;
    pool->stocked_bytes += size;
}

static void *reallocate(void *user, void *block, size_t size) {
    recycled *old = block ? (recycled *)block - 1 : NULL, *fresh = NULL;
    size_t old_size = old ? (size_t)old->grains * RECYCLER_GRAIN - sizeof *old : 0;
    if (size > 0) {
        if (size <= old_size) return block;
        fresh = take(user, (size + sizeof *fresh + RECYCLER_GRAIN - 1) / RECYCLER_GRAIN);
        if (!fresh) return NULL;
        if (old) memcpy(fresh + 1, block, old_size);
    }
    if (old) give_back(user, old);
    return fresh ? fresh + 1 : NULL;
}

void recycler_init(recycler *pool, const skulk_allocator *source) {
    *pool = (recycler){.allocator = {reallocate, pool}, .source = source};
}

void recycler_empty(recycler *pool) {
    for (size_t grains = 0; grains < RECYCLER_CLASSES; grains++)
        while (pool->stock[grains]) memory_free(pool->source, take(pool, grains));
}
