// The two maps of a count of holds.
#include "brain/holds.h"

enum { SERIALS_PER_RUN = 32 };

// A map has no key 0.
static uint64_t run_of(uint64_t serial) { return serial / SERIALS_PER_RUN + 1; }

static uint32_t bit_of(uint64_t serial) { return 1U << serial % SERIALS_PER_RUN; }

bool holds_has(const holds *holds, uint64_t serial) {
    const map_value *run = map_find(&holds->first, run_of(serial));
    return run && run->number & bit_of(serial);
}

bool holds_add(const skulk_allocator *memory, holds *holds, uint64_t serial) {
    ASSERT(serial != 0);
    map_value *run = map_put(memory, &holds->first, run_of(serial));
    if (!run) return false;
    if (!(run->number & bit_of(serial))) {
        run->number |= bit_of(serial);
        return true;
    }

    map_value *further = map_put(memory, &holds->further, serial);
    if (further) further->number++;
    return further != NULL;
}

void holds_remove(holds *holds, uint64_t serial) {
    ASSERT(holds_has(holds, serial));
    map_value *further = map_find(&holds->further, serial);
    if (further) {
        if (--further->number == 0) map_remove(&holds->further, serial);
        return;
    }

    map_value *run = map_find(&holds->first, run_of(serial));
    run->number &= ~bit_of(serial);
    if (run->number == 0) map_remove(&holds->first, run_of(serial));
}

void holds_free(const skulk_allocator *memory, holds *holds) {
    map_free(memory, &holds->first);
    map_free(memory, &holds->further);
}
