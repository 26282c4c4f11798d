// For tests and benchmarks of how much memory something takes.
#ifndef SKULK_TESTS_COUNTING_H
#define SKULK_TESTS_COUNTING_H

#include <skulk/types.h>

/// An allocator that keeps in `bytes` how much it has given out. If memory runs out, it ends the program.
skulk_allocator counting_allocator(size_t *bytes);

#endif
