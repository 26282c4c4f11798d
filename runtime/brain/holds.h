// Counts how many times each agent is held, by its serial. Scripts hold nearly every agent once, and hardly
// any twice, so the first hold takes one bit.
#ifndef SKULK_BRAIN_HOLDS_H
#define SKULK_BRAIN_HOLDS_H

#include "base/map.h"

/// A zeroed one holds nothing.
typedef struct holds {
    map first;   ///< For each run of 32 serials: a bit for each that is held.
    map further; ///< By serial: how many times more than once.
} holds;

bool holds_has(const holds *holds, uint64_t serial);

/// False, with nothing changed, if memory runs out.
bool holds_add(const skulk_allocator *memory, holds *holds, uint64_t serial);

/// Takes one hold off a serial that has some.
void holds_remove(holds *holds, uint64_t serial);

void holds_free(const skulk_allocator *memory, holds *holds);

#endif
