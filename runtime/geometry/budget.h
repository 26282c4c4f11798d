// Shapes that are tangled enough could take hours to mesh, so the work is counted, in units of about a
// nanosecond. Each part of a job is allowed what a part of its size should take, and what it takes beyond
// that is its excess. A job is refused once its parts' excess adds up to too much. No part lends to another,
// so a tangle is refused as soon as it is met, and the answer does not depend on the order of the parts.
#ifndef SKULK_GEOMETRY_BUDGET_H
#define SKULK_GEOMETRY_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_EXCESS = 3 << 27 };

typedef struct budget {
    int64_t left;   ///< Below zero once the job is refused.
    int64_t before; ///< What was left when this part began.
} budget;

/// False if that was too much.
static inline bool spend(budget *work, int64_t amount) { return (work->left -= amount) >= 0; }

static inline void begin_part(budget *work, int64_t allowance) {
    work->before = work->left;
    work->left += allowance;
}

/// Returns the part's excess.
static inline int64_t end_part(budget *work) {
    if (work->left > work->before) work->left = work->before;
    return work->before - work->left;
}

#endif
