// A former version of a level, whose saves still open on it. A reader that has learnt to read a file better
// gives the level that it used to make of that file.
//
// A host may add shapes to a level after it has been read, and did so to the former one too. So what is kept
// is not a fingerprint, but all that is needed to finish one.
#ifndef SKULK_LEVEL_FORMER_H
#define SKULK_LEVEL_FORMER_H

#include "base/array.h"

/// How many there are of each kind of thing in a level.
typedef struct level_counts {
    uint32_t points, shapes, grids, links;
} level_counts;

/// Numbers that go into a hash, in their order.
typedef ARRAY(uint64_t) hash_words;

/// A zeroed one stands for none.
typedef struct former_level {
    bool exists;
    uint64_t hash; ///< Its fingerprint, as far as the end of its points.
    hash_words shapes, grids, links;
    level_counts own; ///< What the present level had at the time. All that comes later is common to both.
} former_level;

/// Frees it, and leaves none.
static inline void former_level_free(const skulk_allocator *memory, former_level *former) {
    array_free(memory, &former->shapes);
    array_free(memory, &former->grids);
    array_free(memory, &former->links);
    former->exists = false;
}

#endif
