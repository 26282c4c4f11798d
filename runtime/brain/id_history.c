// Records loads, and checks ids against them.
#include "brain/id_history.h"

// The first rollback that ended `generation` or a later one, or NULL. It kept the least of all those.
static const id_rollback *first_rollback_since(const id_history *history, uint32_t generation) {
    uint32_t low = 0;
    uint32_t high = history->rollbacks.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (history->rollbacks.items[middle].generation < generation)
            low = middle + 1;
        else
            high = middle;
    }
    return low < history->rollbacks.count ? &history->rollbacks.items[low] : NULL;
}

id_validity id_history_check(const id_history *history, const id_generation *present, uint64_t serial,
                             uint32_t stamp) {
    if (serial == 0) return ID_FOREIGN;
    if (stamp == present->stamp) return serial < present->next_serial ? ID_VALID : ID_FOREIGN;

    // Stamps wrap round, so they are compared by their distance from the first.
    uint32_t generation = stamp - history->first_stamp;
    if (generation > present->stamp - history->first_stamp) return ID_FOREIGN;

    // The load that began the present generation is not in the history while it is under way.
    if (serial >= present->first_serial) return ID_ROLLED_BACK;

    const id_rollback *rollback = first_rollback_since(history, generation);
    return rollback && serial >= rollback->kept_below ? ID_ROLLED_BACK : ID_VALID;
}

bool id_history_reserve(const skulk_allocator *memory, id_history *history) {
    return array_reserve(memory, &history->rollbacks, history->rollbacks.count + 1);
}

void id_history_record_load(id_history *history, const id_generation *present) {
    ASSERT(history->rollbacks.count < history->rollbacks.capacity);
    id_rollback *rollbacks = history->rollbacks.items;

    uint32_t count = history->rollbacks.count;
    while (count > 0 && rollbacks[count - 1].kept_below >= present->first_serial) count--;

    rollbacks[count] = (id_rollback){.generation = present->stamp - 1 - history->first_stamp,
                                     .kept_below = present->first_serial};
    history->rollbacks.count = count + 1;
}

void id_history_free(const skulk_allocator *memory, id_history *history) {
    array_free(memory, &history->rollbacks);
}
