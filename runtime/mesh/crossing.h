// Which edges a tracer's rule lets it cross. These functions are inline because the innermost loops of both
// walk.c and near_walls.c call them.
#ifndef SKULK_MESH_CROSSING_H
#define SKULK_MESH_CROSSING_H

#include "mesh/prices.h"
#include "mesh/walk.h"

/// What a unit of length on `face` costs, at the tracer's prices.
static inline double tracer_face_cost(const tracer *tracer, uint32_t face) {
    const nav_mesh *mesh = tracer->mesh;
    const prepared_area *area = &mesh->level->areas.items[mesh->faces.items[face].area];
    return price_of(mesh, area->name, area->cost, tracer->prices, tracer->price_count);
}

/// The twin of an edge if the tracer may cross it, and otherwise NONE.
static inline uint32_t tracer_cross(const tracer *tracer, uint32_t id) {
    const mesh_edge *edges = tracer->mesh->edges.items;
    const mesh_face *faces = tracer->mesh->faces.items;
    const mesh_edge *edge = &edges[id];

    if (tracer->rule == WALK_EYE) {
        bool is_open = edge->twin != NONE && face_kind_lets_eyes_pass(faces[edges[edge->twin].face].kind);
        return is_open ? edge->twin : NONE;
    }
    if (tracer->rule == WALK_FLOOR || edge->across == NONE) return edge->across;

    // The other rules look at costs, which can change only between areas.
    if (tracer->mesh->level->areas.count == 1) return edge->across;
    uint32_t beyond = edges[edge->across].face;
    if (faces[beyond].area == faces[edge->face].area) return edge->across;

    double cost_here = tracer_face_cost(tracer, edge->face);
    double cost_beyond = tracer_face_cost(tracer, beyond);
    if (cost_here == cost_beyond) return edge->across;
    return tracer->rule == WALK_ALLOWED && !isinf(cost_beyond) ? edge->across : NONE;
}

#endif
