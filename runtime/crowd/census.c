#include "crowd/census.h"

#include "base/sort.h"

/// A radius is common if at least so many bodies have it, and at least one in so many of them all. Fewer are
/// served soon enough without a table, and so a few giants or a crowd of mixed sizes build none.
enum { LEAST_COMMON_COUNT = 32, MOST_COMMON_RADII = 8 };

/// No radius is negative, so no key is 0.
static uint64_t key_of(double radius) { return sort_key(radius); }

bool census_add(const skulk_allocator *memory, radius_census *census, double radius) {
    map_value *count = map_put(memory, &census->counts, key_of(radius));
    if (!count) return false;

    count->number++;
    census->total++;
    return true;
}

void census_remove(radius_census *census, double radius) {
    map_value *count = map_find(&census->counts, key_of(radius));
    ASSERT(count && count->number > 0);

    census->total--;
    if (--count->number == 0) map_remove(&census->counts, key_of(radius));
}

void census_free(const skulk_allocator *memory, radius_census *census) { map_free(memory, &census->counts); }

bool census_is_common(const radius_census *census, double radius) {
    const map_value *count = map_find(&census->counts, key_of(radius));
    return count && count->number >= LEAST_COMMON_COUNT && count->number * MOST_COMMON_RADII >= census->total;
}
