// A heap sort for any type of item. It works in place, gives one order on every platform, and takes linear
// time on items that are in order already.
#ifndef SKULK_BASE_HEAP_SORT_H
#define SKULK_BASE_HEAP_SORT_H

#include <stdbool.h>
#include <stddef.h>

/// Defines `static void name(type *items, size_t count)`. `is_before` takes pointers to two items. It is a
/// macro so that the comparison is inlined.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_HEAP_SORT(name, type, is_before)                                                   \
    static void name##_sift_down(type *heap, size_t at, size_t count) {                           \
        type sinking = heap[at];                                                                  \
        for (size_t child; (child = 2 * at + 1) < count; at = child) {                            \
            child += child + 1 < count && is_before(&heap[child], &heap[child + 1]);              \
            if (!is_before(&sinking, &heap[child])) break;                                        \
            heap[at] = heap[child];                                                               \
        }                                                                                         \
        heap[at] = sinking;                                                                       \
    }                                                                                             \
                                                                                                  \
    static void name(type *items, size_t count) {                                                 \
        size_t in_order = 1;                                                                      \
        while (in_order < count && is_before(&items[in_order - 1], &items[in_order])) in_order++; \
        if (in_order >= count) return;                                                            \
                                                                                                  \
        for (size_t at = count / 2; at-- > 0;) name##_sift_down(items, at, count);                \
                                                                                                  \
        while (--count > 0) {                                                                     \
            type greatest = items[0];                                                             \
            items[0] = items[count];                                                              \
            items[count] = greatest;                                                              \
            name##_sift_down(items, 0, count);                                                    \
        }                                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

#endif
