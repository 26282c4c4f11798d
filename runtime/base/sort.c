// A stable merge sort for keyed items, and a heap sort for bare keys.
#include "base/sort.h"

#include "base/heap_sort.h"

#include <string.h>

// Up to this many items, an insertion sort is the faster.
enum { SHORT_RUN = 12 };

static void insertion_sort(sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        sort_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

// Merges the sorted items before `half` with those from there on. Of equal keys, the left one goes first.
static void merge(sort_item *items, sort_item *spare, size_t half, size_t count) {
    memcpy(spare, items, half * sizeof *items);

    // Once the left half is used up, the rest of the right one is in place already.
    size_t left = 0;
    size_t right = half;
    for (size_t to = 0; left < half; to++) {
        bool right_is_next = right < count && items[right].key < spare[left].key;
        items[to] = right_is_next ? items[right++] : spare[left++];
    }
}

void sort_items(sort_item *items, sort_item *spare, size_t count) {
    if (count <= SHORT_RUN) {
        insertion_sort(items, count);
        return;
    }

    size_t half = count / 2;
    sort_items(items, spare, half);
    sort_items(items + half, spare, count - half);

    // Halves that are in order need no merge, so nearly sorted input takes linear time.
    if (items[half - 1].key > items[half].key) merge(items, spare, half, count);
}

static bool key_is_before(const uint64_t *a, const uint64_t *b) { return *a < *b; }

DEFINE_HEAP_SORT(heap_sort_keys, uint64_t, key_is_before)

void sort_keys(uint64_t *keys, size_t count) { heap_sort_keys(keys, count); }

uint64_t sort_key(double value) {
    const uint64_t sign = (uint64_t)1 << 63;
    if (value == 0) return sign;

    // The bits of a double rise with its magnitude. So a negative one has them inverted, and a positive one
    // is lifted above all of those.
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
