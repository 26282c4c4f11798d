#include "base/sort.h"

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

static void sift_down(uint64_t *heap, size_t at, size_t count) {
    uint64_t sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child] < heap[child + 1];
        if (sinking >= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

void sort_keys(uint64_t *keys, size_t count) {
    size_t in_order = 1;
    while (in_order < count && keys[in_order - 1] <= keys[in_order]) in_order++;
    if (in_order >= count) return;
    for (size_t at = count / 2; at-- > 0;) sift_down(keys, at, count);
    while (--count > 0) {
        uint64_t greatest = keys[0];
        keys[0] = keys[count];
        keys[count] = greatest;
        sift_down(keys, 0, count);
    }
}

uint64_t sort_key(double value) {
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits;
    if (value == 0) return sign;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
