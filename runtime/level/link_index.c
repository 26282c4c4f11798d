// Sorts the ends of links by x, and finds them by binary search.
#include "level/link_index.h"

#include "base/heap_sort.h"

static bool end_is_before(const indexed_link_end *a, const indexed_link_end *b) {
    return a->at.x != b->at.x ? a->at.x < b->at.x : a->end < b->end;
}

DEFINE_HEAP_SORT(sort_ends, indexed_link_end, end_is_before)

void link_index_fill(prepared_level *level) {
    uint32_t count = 2 * level->links.count;
    ASSERT(count <= level->link_ends.capacity);

    for (uint32_t end = 0; end < count; end++) {
        ipoint at = snap_to_lattice(&level->lattice, plan(link_end_position(level, end)));
        level->link_ends.items[end] = (indexed_link_end){at, end};
    }
    level->link_ends.count = count;
    sort_ends(level->link_ends.items, count);
}

uint32_t link_index_first_from(const prepared_level *level, int32_t x) {
    uint32_t low = 0;
    uint32_t high = level->link_ends.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (level->link_ends.items[middle].at.x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
