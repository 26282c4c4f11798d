// The bodies that are awake, in the order to step them. That order never changes a result, so it is chosen
// for the cache: neighbours in space are stepped together.
#ifndef SKULK_CROWD_ROSTER_H
#define SKULK_CROWD_ROSTER_H

#include "base/memory.h"

#include <skulk/types.h>

/// A bit for each slot, in words of 64.
static inline bool bits_has(const uint64_t *bits, uint32_t slot) { return bits[slot / 64] >> slot % 64 & 1; }
static inline void bits_add(uint64_t *bits, uint32_t slot) { bits[slot / 64] |= (uint64_t)1 << slot % 64; }
static inline void bits_drop(uint64_t *bits, uint32_t slot) {
    bits[slot / 64] &= ~((uint64_t)1 << slot % 64);
}

/// Appends the slots of one word's bits, rising, and gives the new count.
uint32_t bits_list(uint64_t word, uint32_t first_slot, uint32_t *slots, uint32_t count);

typedef struct roster {
    uint64_t *awake;  ///< Bits.
    uint64_t *listed; ///< Bits, for those in `slots`.
    uint32_t *slots;
    uint32_t count;
    bool is_stale; ///< `awake` has changed since roster_update.
} roster;

/// False if it was awake already.
static inline bool roster_wake(roster *roster, uint32_t slot) {
    if (bits_has(roster->awake, slot)) return false;
    bits_add(roster->awake, slot);
    roster->is_stale = true;
    return true;
}

static inline void roster_drop(roster *roster, uint32_t slot) {
    bits_drop(roster->awake, slot);
    roster->is_stale = true;
}

/// Brings `slots` up to date. `capacity` is a multiple of 64.
void roster_update(roster *roster, uint32_t capacity);

/// Sorts `slots` by the key of 16 bits that `key_of` gives. `spare` has room for two numbers for each.
void roster_sort(roster *roster, uint32_t (*key_of)(const void *user, uint32_t slot), const void *user,
                 uint32_t *spare);

#endif
