// For tests and benchmarks of how much memory something takes.
#ifndef SKULK_TESTS_COUNTING_H
#define SKULK_TESTS_COUNTING_H

#include <skulk/types.h>

/// An allocator that keeps in `bytes` how much it has given out. If memory runs out, it ends the program.
skulk_allocator counting_allocator(size_t *bytes);

typedef struct byte_tally {
    size_t held, peak;
} byte_tally;

/// The same, but it also keeps the most that it has had out at once.
skulk_allocator peak_allocator(byte_tally *tally);

#endif
