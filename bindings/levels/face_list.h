// Polygons that share vertices, as a reader collects them.
#ifndef SKULK_LEVELS_FACE_LIST_H
#define SKULK_LEVELS_FACE_LIST_H

#include "platform/heap.h"

#include <skulk/level.h>

// These stand in docs/limits.md.
enum { READ_MAX_VERTICES = 1 << 23, READ_MAX_FACES = 1 << 22, READ_MAX_CORNERS = 1 << 14 };

/// Without `sizes`, the faces are triangles.
typedef struct face_list {
    LIST(skulk_vec) vertices;
    LIST(uint32_t) indices, sizes;
} face_list;

static inline skulk_faces face_list_view(const face_list *list) {
    return (skulk_faces){.vertices = list->vertices.items,
                         .vertex_count = list->vertices.count,
                         .indices = list->indices.items,
                         .sizes = list->sizes.items,
                         .face_count = list->sizes.items ? list->sizes.count : list->indices.count / 3};
}

static inline bool face_list_add_triangle(const skulk_allocator *heap, face_list *list, uint32_t a,
                                          uint32_t b, uint32_t c) {
    if (!list_reserve(heap, &list->indices, list->indices.count + 3)) return false;
    list->indices.items[list->indices.count++] = a;
    list->indices.items[list->indices.count++] = b;
    list->indices.items[list->indices.count++] = c;
    return true;
}

static inline void face_list_free(const skulk_allocator *heap, face_list *list) {
    heap_free(heap, list->vertices.items);
    heap_free(heap, list->indices.items);
    heap_free(heap, list->sizes.items);
}

#endif
