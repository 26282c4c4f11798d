#include "support/counting.h"

#include <stdlib.h>

// Each block carries its size before it.
static void *count_bytes(void *user, void *block, size_t size) {
    size_t *total = user, *start = block ? (size_t *)block - 2 : NULL;
    if (start) *total -= *start;
    if (size == 0) {
        free(start);
        return NULL;
    }
    size_t *grown = realloc(start, size + 2 * sizeof(size_t));
    if (!grown) abort();
    *total += *grown = size;
    return grown + 2;
}

skulk_allocator counting_allocator(size_t *bytes) { return (skulk_allocator){count_bytes, bytes}; }

static void *note_peak(void *user, void *block, size_t size) {
    byte_tally *tally = user;
    block = count_bytes(&tally->held, block, size);
    if (tally->held > tally->peak) tally->peak = tally->held;
    return block;
}

skulk_allocator peak_allocator(byte_tally *tally) { return (skulk_allocator){note_peak, tally}; }
