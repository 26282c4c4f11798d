// Counts bodies by radius, in a map.
#include "crowd/radius_counts.h"

#include "base/sort.h"

/// A radius is common if at least so many bodies have it, and at least one in so many of them all. Fewer are
/// served soon enough without a table, and so a few giants or a crowd of mixed sizes build none.
enum { LEAST_COMMON_COUNT = 32, MOST_COMMON_RADII = 8 };

/// No radius is negative, so no key is 0.
static uint64_t key_of(double radius) { return sort_key(radius); }

bool radius_counts_add(const skulk_allocator *memory, radius_counts *radii, double radius) {
    map_value *count = map_put(memory, &radii->counts, key_of(radius));
    if (!count) return false;

    count->number++;
    radii->total++;
    return true;
}

void radius_counts_remove(radius_counts *radii, double radius) {
    map_value *count = map_find(&radii->counts, key_of(radius));
    ASSERT(count && count->number > 0);

    radii->total--;
    if (--count->number == 0) map_remove(&radii->counts, key_of(radius));
}

void radius_counts_free(const skulk_allocator *memory, radius_counts *radii) {
    map_free(memory, &radii->counts);
}

bool radius_counts_is_common(const radius_counts *radii, double radius) {
    const map_value *count = map_find(&radii->counts, key_of(radius));
    return count && count->number >= LEAST_COMMON_COUNT && count->number * MOST_COMMON_RADII >= radii->total;
}
