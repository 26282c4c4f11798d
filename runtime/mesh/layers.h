// Finds what covers each triangle of a leaf: which floors, and on each of them which area, pit or obstacle.
#ifndef SKULK_MESH_LAYERS_H
#define SKULK_MESH_LAYERS_H

#include "geometry/triangulate.h"
#include "mesh/mesh.h"

typedef struct layer {
    uint32_t surface, area;
    face_kind kind;
} layer;

typedef struct winding {
    uint32_t channel;
    int32_t count;
} winding;

/// Triangles that no stroke parts.
typedef struct region {
    range windings, layers;
} region;

typedef struct layering {
    index_array region_of; ///< For each half that is not outside.
    ARRAY(region) regions;
    ARRAY(winding) windings;
    ARRAY(layer) layers;
    index_array inside, beyond;
    /// The channels of the leaf's obstacles. Their ids follow those of the mesh's own.
    channel_array obstacles;
    budget *work;
    double low, high; ///< Only surfaces between these heights get layers.
} layering;

static inline const channel *channel_of(const nav_mesh *mesh, const layering *found, uint32_t id) {
    return id < mesh->channels.count ? &mesh->channels.items[id]
                                     : &found->obstacles.items[id - mesh->channels.count];
}

bool find_layers(const skulk_allocator *memory, layering *out, const nav_mesh *mesh,
                 const triangulation *triangles, ibox box);

/// Adds to `cuts` the surfaces that run into each other in this leaf, and sets `stacked` if any overlap.
bool survey_layers(const skulk_allocator *memory, const layering *found, const prepared_level *level,
                   const triangulation *triangles, sort_array *cuts, bool *stacked);

void layering_free(const skulk_allocator *memory, layering *found);

#endif
