// A renumbering is a sorted list of pairs, which is searched by bisection.
#include "mesh/renumbering.h"

bool renumbering_add(const skulk_allocator *memory, renumbering *numbers, uint32_t former, uint32_t now) {
    if (numbers->count > 0) {
        sort_item last = numbers->items[numbers->count - 1];
        if (last.key == former && last.index == now) return true;
    }
    return array_push(memory, numbers, (sort_item){former, now});
}

bool renumbering_finish(const skulk_allocator *memory, renumbering *numbers) {
    if (!sort_array_sort(memory, numbers)) return false;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < numbers->count; i++) {
        sort_item pair = numbers->items[i];
        if (kept > 0) {
            sort_item before = numbers->items[kept - 1];
            if (pair.key == before.key && pair.index == before.index) continue;
            if (pair.key == before.key || pair.index <= before.index) return false;
        }
        numbers->items[kept++] = pair;
    }
    numbers->count = kept;
    return true;
}

/// Both sides of the pairs are in order, so either can be searched.
static const sort_item *find_pair(const renumbering *numbers, uint32_t number, bool is_former) {
    uint32_t low = 0;
    uint32_t high = numbers->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const sort_item *pair = &numbers->items[middle];
        uint64_t found = is_former ? pair->key : pair->index;
        if (found == number) return pair;

        if (found < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

uint32_t renumbering_forward(const renumbering *numbers, uint32_t former) {
    const sort_item *pair = find_pair(numbers, former, true);
    return pair ? pair->index : NONE;
}

uint32_t renumbering_backward(const renumbering *numbers, uint32_t now) {
    const sort_item *pair = find_pair(numbers, now, false);
    return pair ? (uint32_t)pair->key : NONE;
}
