// A limit on work, counted in units of about a nanosecond. Shapes that are tangled enough could otherwise
// take hours to mesh.
//
// Each part of a job is allowed what a part of its size should take, and what it takes beyond that is its
// excess. A job is refused once the excess of its parts adds up to too much. No part lends to another, so a
// tangle is refused as soon as it is met, and the answer does not depend on the order of the parts.
#ifndef SKULK_GEOMETRY_BUDGET_H
#define SKULK_GEOMETRY_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

/// The excess that one job may have in all: about 0.4 seconds.
enum { MOST_EXCESS = 3 << 27 };

typedef struct budget {
    int64_t left;        ///< Below zero once the job is refused.
    int64_t before_part; ///< What was left when the current part began.
} budget;

/// Charges for some work. False if the budget is now overdrawn.
static inline bool spend(budget *work, int64_t amount) { return (work->left -= amount) >= 0; }

static inline bool budget_is_overdrawn(const budget *work) { return work->left < 0; }

/// Begins a part that may spend `allowance` at no cost to the job. Parts do not nest.
static inline void budget_begin_part(budget *work, int64_t allowance) {
    work->before_part = work->left;
    work->left += allowance;
}

/// Takes back what the part left of its allowance, and returns its excess.
static inline int64_t budget_end_part(budget *work) {
    if (work->left > work->before_part) work->left = work->before_part;
    return work->before_part - work->left;
}

#endif
