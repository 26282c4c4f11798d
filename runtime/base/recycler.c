// The recycler's free lists, one for each size of block.
#include "base/recycler.h"

#include <string.h>

// AddressSanitizer can only see a use after free if blocks really are freed.
#ifdef __SANITIZE_ADDRESS__
enum { MOST_STOCKED_BYTES = 1 };
#else
enum { MOST_STOCKED_BYTES = 512 << 10 };
#endif

// So much is kept from the first. The stock grows beyond it only by what it has had to take again.
enum { FIRST_STOCKED_BYTES = 64 << 10 };

// The header that stands before each block.
typedef union recycled {
    uint64_t grains;      // The block's size, while it is in use.
    union recycled *next; // The next in its list, while it is in stock.
} recycled;

// Takes a block from the stock, or else from the source. NULL if memory runs out.
static recycled *take_block(recycler *recycler, size_t grains) {
    size_t size = grains * RECYCLER_GRAIN;
    recycled *header = grains < RECYCLER_CLASSES ? recycler->stock[grains] : NULL;
    if (header) {
        recycler->stock[grains] = header->next;
        recycler->stocked_bytes -= size;
    } else {
        header = memory_take(recycler->source, grains, RECYCLER_GRAIN);
        if (!header) return NULL;

        if (grains < RECYCLER_CLASSES && recycler->returned_bytes >= size) {
            recycler->returned_bytes -= size;
            recycler->earned_bytes += size;
        }
    }

    header->grains = grains;
    recycler->used_bytes += size;
    return header;
}

static size_t stock_limit(const recycler *recycler) {
    size_t limit = FIRST_STOCKED_BYTES + recycler->earned_bytes;
    return limit < MOST_STOCKED_BYTES ? limit : MOST_STOCKED_BYTES;
}

static void give_back_block(recycler *recycler, recycled *header) {
    size_t grains = (size_t)header->grains;
    size_t size = grains * RECYCLER_GRAIN;
    ASSERT(grains > 0 && size <= recycler->used_bytes);
    recycler->used_bytes -= size;

    bool is_small = grains < RECYCLER_CLASSES;
    if (!is_small || recycler->stocked_bytes + size > stock_limit(recycler)) {
        if (is_small && stock_limit(recycler) < MOST_STOCKED_BYTES) recycler->returned_bytes += size;
        memory_free(recycler->source, header);
        return;
    }

    header->next = recycler->stock[grains];
    recycler->stock[grains] = header;
    recycler->stocked_bytes += size;
}

static void *reallocate(void *user, void *block, size_t size) {
    recycler *recycler = user;
    recycled *old = block ? (recycled *)block - 1 : NULL;
    if (size == 0) {
        if (old) give_back_block(recycler, old);
        return NULL;
    }

    size_t old_size = old ? (size_t)old->grains * RECYCLER_GRAIN - sizeof *old : 0;
    if (size <= old_size) return block;

    size_t grains = (size + sizeof(recycled) + RECYCLER_GRAIN - 1) / RECYCLER_GRAIN;
    recycled *grown = take_block(recycler, grains);
    if (!grown) return NULL;

    if (old) {
        memcpy(grown + 1, block, old_size);
        give_back_block(recycler, old);
    }
    return grown + 1;
}

void recycler_init(recycler *recycler, const skulk_allocator *source) {
    *recycler = (struct recycler){.allocator = {reallocate, recycler}, .source = source};
}

void recycler_empty(recycler *recycler) {
    for (size_t grains = 0; grains < RECYCLER_CLASSES; grains++)
        while (recycler->stock[grains]) memory_free(recycler->source, take_block(recycler, grains));

    ASSERT(recycler->stocked_bytes == 0);
}
