#include "platform/heap.h"

#include <stdlib.h>
#include <string.h>

void *heap_resize(const skulk_allocator *heap, void *block, size_t count, size_t item_size) {
    if (item_size != 0 && count > PTRDIFF_MAX / item_size) return NULL;
    size_t size = count && item_size ? count * item_size : 1;
    return heap && heap->reallocate ? heap->reallocate(heap->user, block, size) : realloc(block, size);
}

void *heap_take(const skulk_allocator *heap, size_t count, size_t item_size) {
    void *block = heap_resize(heap, NULL, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void heap_free(const skulk_allocator *heap, const void *block) {
    skulk_bytes bytes = {.data = (void *)block, .allocator = heap ? *heap : (skulk_allocator){0}};
    skulk_bytes_free(&bytes);
}

char *heap_copy_text(const skulk_allocator *heap, const char *text, size_t length) {
    char *copy = heap_resize(heap, NULL, length + 1, 1);
    if (!copy) return NULL;
    if (length > 0) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void *heap_grow(const skulk_allocator *heap, void *block, size_t *capacity, size_t wanted, size_t item_size) {
    if (block && wanted <= *capacity) return block;
    size_t larger = *capacity + *capacity / 2 + 8;
    if (larger < wanted) larger = wanted;
    void *grown = heap_resize(heap, block, larger, item_size);
    if (!grown) return block;
    *capacity = larger;
    return grown;
}
