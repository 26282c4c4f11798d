#include "base/sort.h"

#include "base/heap_sort.h"

#include <string.h>

enum { SHORT_RUN = 12 };

static void insertion_sort(sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        sort_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

// A merge sort that skips halves already in order, so nearly sorted input takes linear time.
void sort_items(sort_item *items, sort_item *spare, size_t count) {
    if (count <= SHORT_RUN) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2;
    sort_items(items, spare, half);
    sort_items(items + half, spare, count - half);
    if (items[half - 1].key <= items[half].key) return;
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, to = 0; left < half; to++)
        items[to] = right < count && items[right].key < spare[left].key ? items[right++] : spare[left++];
}

static bool key_is_before(const uint64_t *a, const uint64_t *b) { return *a < *b; }

DEFINE_HEAP_SORT(heap_sort_keys, uint64_t, key_is_before)

void sort_keys(uint64_t *keys, size_t count) { heap_sort_keys(keys, count); }

uint64_t sort_key(double value) {
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits;
    if (value == 0) return sign;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
