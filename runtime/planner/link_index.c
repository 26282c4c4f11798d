#include "planner/link_index.h"

#include "base/heap_sort.h"

static bool end_is_before(const indexed_link_end *a, const indexed_link_end *b) {
    return a->at.x != b->at.x ? a->at.x < b->at.x : a->end < b->end;
}

DEFINE_HEAP_SORT(sort_ends, indexed_link_end, end_is_before)

bool link_index_build(const skulk_allocator *memory, link_index *index, const prepared_level *level) {
    uint32_t count = 2 * level->links.count;
    if (!array_reserve(memory, &index->ends, count)) return false;

    for (uint32_t end = 0; end < count; end++) {
        ipoint at = snap_to_lattice(&level->lattice, plan(link_end_position(level, end)));
        index->ends.items[end] = (indexed_link_end){at, end};
    }
    index->ends.count = count;

    sort_ends(index->ends.items, count);
    return true;
}

void link_index_free(const skulk_allocator *memory, link_index *index) { array_free(memory, &index->ends); }

uint32_t link_index_first_from(const link_index *index, int32_t x) {
    uint32_t low = 0;
    uint32_t high = index->ends.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (index->ends.items[middle].at.x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
