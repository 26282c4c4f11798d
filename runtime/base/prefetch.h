// Asks the processor for one line of memory, in a single instruction. Any address is harmless.
#ifndef SKULK_BASE_PREFETCH_H
#define SKULK_BASE_PREFETCH_H

static inline void memory_prefetch_line(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

/// The same for a line that will not be read again soon, and so should not push others out of the cache.
static inline void memory_prefetch_once(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address, 0, 0);
#else
    (void)address;
#endif
}

#endif
