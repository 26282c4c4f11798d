// Every allocation goes through the host's allocator, and may fail. An allocator that is NULL or zeroed
// stands for the C library's.
#ifndef SKULK_BASE_MEMORY_H
#define SKULK_BASE_MEMORY_H

#include "base/assert.h"

#include <skulk/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// An index that refers to nothing.
#define NONE UINT32_MAX

/// Allocates room for `count` items, or gives NULL. A count of 0 gives a block too, so NULL always means
/// failure.
void *memory_take(const skulk_allocator *memory, size_t count, size_t item_size);

/// As memory_take, with every byte zero.
void *memory_zeroed(const skulk_allocator *memory, size_t count, size_t item_size);

/// Resizes `block`, which may be NULL. On failure it gives NULL, and `block` stays as it was.
void *memory_resize(const skulk_allocator *memory, void *block, size_t count, size_t item_size);

/// Frees `block`, which may be NULL.
void memory_free(const skulk_allocator *memory, const void *block);

/// Copies a string, for the caller to free. NULL if memory runs out.
char *memory_copy_text(const skulk_allocator *memory, const char *text);

/// The same for `length` bytes, after which it puts a zero.
char *memory_copy_span(const skulk_allocator *memory, const char *text, size_t length);

/// Asks the processor for memory that is about to be read. Any address is harmless.
void memory_prefetch(uintptr_t address, size_t size);

#endif
