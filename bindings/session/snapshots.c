// Keeps snapshots in order, and within their memory.
#include "session/snapshots.h"

#include <string.h>

void snapshots_free_one(snapshot *snapshot) {
    skulk_bytes_free(&snapshot->moment);
    skulk_bytes_free(&snapshot->notes);
}

static void drop(snapshot_list *list, uint32_t index) {
    snapshot *dropped = &array_at(&list->snapshots, index);
    list->size -= dropped->moment.size + dropped->notes.size;
    snapshots_free_one(dropped);

    list->snapshots.count--;
    memmove(dropped, dropped + 1, (list->snapshots.count - index) * sizeof *dropped);
}

// The snapshot whose loss leaves the smallest gap. It is never the first, and is the last only in a list of
// two. The list must have at least two.
static uint32_t least_missed(const snapshot_list *list) {
    const snapshot *items = list->snapshots.items;
    uint32_t best = 1;
    for (uint32_t i = 2; i + 1 < list->snapshots.count; i++)
        if (items[i + 1].step - items[i - 1].step < items[best + 1].step - items[best - 1].step) best = i;
    return best;
}

void snapshots_add(snapshot_list *list, snapshot added) {
    if (!array_push(NULL, &list->snapshots, added)) {
        snapshots_free_one(&added);
        return;
    }

    snapshot *place = &list->snapshots.items[list->snapshots.count - 1];
    for (; place > list->snapshots.items && place[-1].step > added.step; place--) *place = place[-1];
    *place = added;
    list->size += added.moment.size + added.notes.size;

    size_t most_size = list->most_size > 0 ? list->most_size : MOST_SNAPSHOT_BYTES;
    while (list->size > most_size && list->snapshots.count > 1) drop(list, least_missed(list));
}

const snapshot *snapshots_find(const snapshot_list *list, uint32_t step) {
    uint32_t count = list->snapshots.count;
    while (count > 0 && list->snapshots.items[count - 1].step > step) count--;
    return count > 0 ? &list->snapshots.items[count - 1] : NULL;
}

void snapshots_drop_after(snapshot_list *list, uint32_t step, size_t next_input) {
    while (list->snapshots.count > 0) {
        const snapshot *last = &list->snapshots.items[list->snapshots.count - 1];
        if (last->step <= step && last->next_input <= next_input) return;
        drop(list, list->snapshots.count - 1);
    }
}

void snapshots_clear(snapshot_list *list) {
    while (list->snapshots.count > 0) drop(list, list->snapshots.count - 1);
    array_free(NULL, &list->snapshots);
}
