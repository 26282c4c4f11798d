// Allocation through the host's allocator, or through the C library's.
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool has_host_allocator(const skulk_allocator *memory) { return memory && memory->reallocate; }

void *memory_resize(const skulk_allocator *memory, void *block, size_t count, size_t item_size) {
    if (item_size != 0 && count > PTRDIFF_MAX / item_size) return NULL;

    // To an allocator, a size of 0 would mean "free the block".
    size_t size = count * item_size;
    if (size == 0) size = 1;

    return has_host_allocator(memory) ? memory->reallocate(memory->user, block, size) : realloc(block, size);
}

void *memory_take(const skulk_allocator *memory, size_t count, size_t item_size) {
    return memory_resize(memory, NULL, count, item_size);
}

void *memory_zeroed(const skulk_allocator *memory, size_t count, size_t item_size) {
    void *block = memory_take(memory, count, item_size);
    if (block) memset(block, 0, count * item_size);
    return block;
}

void memory_free(const skulk_allocator *memory, const void *block) {
    if (!block) return;

    if (has_host_allocator(memory))
        memory->reallocate(memory->user, (void *)block, 0);
    else
        free((void *)block);
}

char *memory_copy_span(const skulk_allocator *memory, const char *text, size_t length) {
    char *copy = memory_take(memory, length + 1, 1);
    if (!copy) return NULL;

    if (length > 0) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *memory_copy_text(const skulk_allocator *memory, const char *text) {
    return memory_copy_span(memory, text, strlen(text));
}

void memory_prefetch(uintptr_t address, size_t size) {
#ifdef __GNUC__
    const uintptr_t cache_line = 64;
    uintptr_t lead = address % cache_line;
    for (uintptr_t offset = 0; offset < lead + size; offset += cache_line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(address - lead + offset));
    }
#else
    (void)address;
    (void)size;
#endif
}
