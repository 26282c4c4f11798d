#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_resize(const skulk_allocator *memory, void *block, size_t count, size_t item_size) {
    if (item_size != 0 && count > PTRDIFF_MAX / item_size) return NULL;
    size_t size = count * item_size;
    if (size == 0) size = 1;
    return memory->reallocate ? memory->reallocate(memory->user, block, size) : realloc(block, size);
}

void *memory_take(const skulk_allocator *memory, size_t count, size_t item_size) {
    return memory_resize(memory, NULL, count, item_size);
}

void *memory_zeroed(const skulk_allocator *memory, size_t count, size_t item_size) {
    void *block = memory_take(memory, count, item_size);
    if (block) memset(block, 0, count * item_size);
    return block;
}

void memory_free(const skulk_allocator *memory, void *block) {
    if (!block) return;
    if (memory->reallocate)
        memory->reallocate(memory->user, block, 0);
    else
        free(block);
}

char *memory_copy_text(const skulk_allocator *memory, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memory_take(memory, size, 1);
    if (copy) memcpy(copy, text, size);
    return copy;
}

void memory_prefetch(uintptr_t address, size_t size) {
#ifdef __GNUC__
    const uintptr_t line = 64;
    for (uintptr_t offset = 0; offset < address % line + size; offset += line)
        __builtin_prefetch(
            (const void *)(address + offset - address % line)); // NOLINT(performance-no-int-to-ptr)
#else
    (void)address;
    (void)size;
#endif
}

void skulk_bytes_free(skulk_bytes *bytes) {
    if (!bytes) return;
    memory_free(&bytes->allocator, bytes->data);
    *bytes = (skulk_bytes){0};
}
