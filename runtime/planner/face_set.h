// A set of a mesh's faces that is emptied in constant time. A zeroed one is ready for face_set_reset.
#ifndef SKULK_PLANNER_FACE_SET_H
#define SKULK_PLANNER_FACE_SET_H

#include "mesh/mesh.h"

typedef struct face_set {
    index_array stamps; ///< For each face, `stamp` if it is in the set.
    uint32_t stamp;
} face_set;

/// Empties the set, and makes it ready for a mesh. False if memory runs out.
static inline bool face_set_reset(face_set *set, const skulk_allocator *memory, const nav_mesh *mesh) {
    if (set->stamp == UINT32_MAX) set->stamp = set->stamps.count = 0;
    set->stamp++;
    return fill_to(memory, &set->stamps, mesh->faces.count, 0);
}

static inline void face_set_add(face_set *set, uint32_t face) { set->stamps.items[face] = set->stamp; }

static inline bool face_set_has(const face_set *set, uint32_t face) {
    return set->stamps.items[face] == set->stamp;
}

#endif
