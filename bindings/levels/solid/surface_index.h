// Finds the triangles that lie over or under a place. Here y is up, and "in plan" means as seen from above.
#ifndef SKULK_LEVELS_SURFACE_INDEX_H
#define SKULK_LEVELS_SURFACE_INDEX_H

#include "levels/face_list.h"

#include <math.h>

/// A box in plan.
typedef struct plan_box {
    double low_x, low_z, high_x, high_z;
} plan_box;

/// A uniform grid in plan. Each of its buckets lists the triangles whose boxes touch it. Once it is built,
/// any number of threads may search it.
typedef struct surface_index {
    const skulk_vec *vertices; ///< Borrowed, as the indices are.
    const uint32_t *indices;
    uint32_t triangle_count;
    bool is_inside_out; ///< Its tops are the faces that look down. Set it once it is built.

    plan_box box; ///< Around all triangles.
    double bucket_side;
    int columns, rows;
    uint32_t *starts; ///< Where each bucket's list starts in `lists`, and then where the last ends.
    uint32_t *lists;
} surface_index;

/// Twice the signed area of a triangle in plan. It is below zero for one that faces up.
static inline double plan_cross(skulk_vec a, skulk_vec b, skulk_vec c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static inline double plan_distance(skulk_vec a, skulk_vec b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/// The point that is `share` of the way from `a` to `b`. A coordinate that the two share stays exact.
static inline skulk_vec point_between(skulk_vec a, skulk_vec b, double share) {
    return (skulk_vec){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/// The height of a triangle's plane at a point. The triangle must have an area in plan.
static inline double plane_height(const skulk_vec corners[3], skulk_vec at) {
    double whole = plan_cross(corners[0], corners[1], corners[2]);
    double u = plan_cross(corners[2], corners[0], at) / whole;
    double v = plan_cross(corners[0], corners[1], at) / whole;
    return corners[0].y + u * (corners[1].y - corners[0].y) + v * (corners[2].y - corners[0].y);
}

/// The normal of a triangle that winds anticlockwise. Its length is twice the area.
skulk_vec triangle_normal(skulk_vec a, skulk_vec b, skulk_vec c);

/// The box around one point or more.
plan_box plan_box_around(const skulk_vec *points, size_t count);

/// The same box, with `margin` more on each side.
plan_box plan_box_grown(plan_box box, double margin);

/// Indexes a list of one triangle or more. False if memory runs out; it is to be freed either way.
bool surface_index_build(const skulk_allocator *memory, const face_list *triangles, surface_index *out);
void surface_index_free(const skulk_allocator *memory, surface_index *index);

static inline void surface_index_triangle(const surface_index *index, uint32_t triangle,
                                          skulk_vec corners[3]) {
    ASSERT(triangle < index->triangle_count);
    for (size_t k = 0; k < 3; k++) corners[k] = index->vertices[index->indices[3 * (size_t)triangle + k]];
}

/// A search for the triangles whose boxes touch a box. It gives each of them once.
typedef struct surface_search {
    const surface_index *index;
    plan_box box;
    int first_column, last_column, first_row, last_row;
    int column, row;
    uint32_t next; ///< In the present bucket's list.
    int64_t *work; ///< It goes down by one for each triangle that is tried.

    uint32_t triangle; ///< The one that was found last, and its corners.
    skulk_vec corners[3];
} surface_search;

surface_search surface_search_begin(const surface_index *index, plan_box box, int64_t *work);

/// Finds the next triangle. False when there are no more.
bool surface_search_next(surface_search *search);

/// Whether a triangle is the top of something: it looks up, and is far enough from upright to have a height.
bool surface_index_is_top(const surface_index *index, const skulk_vec corners[3]);

/// The height of the highest top at `at`, from `lowest` to `highest`; or NaN if there is none. One counts up
/// to `slack` past its edges.
double surface_index_top(const surface_index *index, skulk_vec at, double lowest, double highest,
                         double slack, int64_t *work);

/// Whether any triangle crosses the line between two points.
bool surface_index_blocks(const surface_index *index, skulk_vec from, skulk_vec to, int64_t *work);

#endif
