// Finds what covers each triangle of a leaf: which floors, and on each of them which area, pit or obstacle.
//
// The triangles fall into regions, which the shapes' segments part from each other. A region is inside the
// shapes whose winding number there is not zero. It has one layer for each floor that those shapes put in it.
#ifndef SKULK_MESH_LAYERS_H
#define SKULK_MESH_LAYERS_H

#include "geometry/triangulate.h"
#include "mesh/mesh.h"

/// One floor of a region. Its members become those of the faces that are made from it.
typedef struct layer {
    uint32_t surface, area;
    face_kind kind;
} layer;

typedef struct shape_winding {
    uint32_t shape;
    int32_t number; ///< Never zero.
} shape_winding;

/// Connected triangles that no segment parts.
typedef struct region {
    range windings, layers; ///< In the layering's arrays.
} region;

/// The shapes of patches are numbered from here, in one run for each patch of a leaf.
#define FIRST_RUN_SHAPE ((uint32_t)1 << 31)

typedef struct shape_run {
    uint32_t first;
    const prepared_shape_array *shapes;
} shape_run;

/// Zero it, but for `work`. Its memory is reused from leaf to leaf.
typedef struct layering {
    // What the caller sets.
    budget *work;
    prepared_shape_array obstacle_shapes; ///< The leaf's. Their indices follow those of the mesh's shapes.
    double low, high;                     ///< Only surfaces that start between these heights get layers.
    ARRAY(shape_run) runs;

    // A leaf that is made from the ground has one run, of these shapes. See ground_leaf.h.
    bool is_from_ground;
    prepared_shape_array ground_shapes;
    index_array ground_margin_surfaces;

    // The result.
    index_array region_of; ///< For each half-edge of the triangulation; NONE for those outside its box.
    ARRAY(region) regions;
    ARRAY(shape_winding) windings;
    ARRAY(layer) layers;

    // The half-edges that the flood fill has yet to enter.
    index_array same_region, other_regions;
} layering;

/// Forgets the runs of the last leaf.
static inline void layering_begin_leaf(layering *layering) {
    layering->runs.count = 0;
    layering->is_from_ground = false;
}

/// Gives numbers to some shapes, which must last until the leaf is built, and returns the first. NONE if
/// memory runs out.
uint32_t layering_add_run(const skulk_allocator *memory, layering *layering,
                          const prepared_shape_array *shapes);

/// The shape with a number that layering_add_run has given.
const prepared_shape *layering_shape_of_run(const layering *layering, uint32_t shape);

/// The shape that a segment of the leaf belongs to: one of the mesh's, a patch's or an obstacle's.
static inline const prepared_shape *layering_shape(const layering *layering, const nav_mesh *mesh,
                                                   uint32_t shape) {
    if (shape < mesh->shapes.count) return &mesh->shapes.items[shape];
    if (shape >= FIRST_RUN_SHAPE) return layering_shape_of_run(layering, shape);
    ASSERT(shape - mesh->shapes.count < layering->obstacle_shapes.count);
    return &layering->obstacle_shapes.items[shape - mesh->shapes.count];
}

/// The layers of the triangle on the left of a half-edge. There are none outside the box.
static inline range layering_layers_at(const layering *layering, uint32_t edge) {
    uint32_t region = layering->region_of.items[edge];
    return region == NONE ? (range){0, 0} : layering->regions.items[region].layers;
}

/// Finds the layers of a triangulation of `box`. False if memory or work runs out.
bool layering_find(const skulk_allocator *memory, layering *layering, const nav_mesh *mesh,
                   const triangulation *triangulation, ibox box);

/// Frees its arrays. It can be used again afterwards.
void layering_free(const skulk_allocator *memory, layering *layering);

#endif
