// Polygons that share vertices, as a reader collects them.
#ifndef SKULK_LEVELS_FACE_LIST_H
#define SKULK_LEVELS_FACE_LIST_H

#include "base/array.h"

#include <skulk/level.h>

// These limits are listed in docs/limits.md.
enum { READ_MAX_VERTICES = 1 << 23, READ_MAX_FACES = 1 << 22, READ_MAX_CORNERS = 1 << 14 };

typedef ARRAY(skulk_vec) point_array;

/// A zeroed list is empty.
typedef struct face_list {
    point_array vertices;
    index_array indices; ///< The vertices of each face in turn.
    index_array sizes;   ///< The number of corners of each face. It is empty in a list of triangles.
} face_list;

/// The list as the core takes it. The view lasts until the list changes.
static inline skulk_faces face_list_view(const face_list *list) {
    bool has_sizes = list->sizes.count > 0;
    return (skulk_faces){
        .vertices = list->vertices.items,
        .vertex_count = list->vertices.count,
        .indices = list->indices.items,
        .sizes = has_sizes ? list->sizes.items : NULL,
        .face_count = has_sizes ? list->sizes.count : list->indices.count / 3,
    };
}

/// Appends to a list of triangles. False if memory runs out.
static inline bool face_list_add_triangle(const skulk_allocator *memory, face_list *list, uint32_t a,
                                          uint32_t b, uint32_t c) {
    ASSERT(list->sizes.count == 0);
    if (!array_reserve(memory, &list->indices, (size_t)list->indices.count + 3)) return false;

    list->indices.items[list->indices.count++] = a;
    list->indices.items[list->indices.count++] = b;
    list->indices.items[list->indices.count++] = c;
    return true;
}

/// Appends other triangles, with their vertices, to a list of triangles. False if memory runs out.
static inline bool face_list_append(const skulk_allocator *memory, face_list *list, skulk_faces triangles) {
    ASSERT(!triangles.sizes);
    uint32_t first = list->vertices.count;
    for (size_t i = 0; i < triangles.vertex_count; i++)
        if (!array_push(memory, &list->vertices, triangles.vertices[i])) return false;

    for (size_t i = 0; i < 3 * triangles.face_count; i++)
        if (!array_push(memory, &list->indices, first + triangles.indices[i])) return false;
    return true;
}

/// Frees the list's memory, and leaves it empty.
static inline void face_list_free(const skulk_allocator *memory, face_list *list) {
    array_free(memory, &list->vertices);
    array_free(memory, &list->indices);
    array_free(memory, &list->sizes);
}

/// The number of corners of one face of a view.
static inline uint32_t face_corner_count(const skulk_faces *faces, size_t face) {
    ASSERT(face < faces->face_count);
    return faces->sizes ? faces->sizes[face] : 3;
}

#endif
