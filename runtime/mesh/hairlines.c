// Measures the layers of a leaf, and removes those that are thin and lie between their own outlines.
#include "mesh/hairlines.h"

/// In lattice units: the greatest mean width of a hairline, and the length allowed for its two ends together.
enum { MOST_WIDTH = 5, MOST_END_LENGTH = 16 };

/// Whether a half-edge lies on the outline of a floor on `surface`. The leaf's box does not count.
static bool is_on_outline(const nav_mesh *mesh, const triangulation *triangulation, const layering *layering,
                          uint32_t edge, uint32_t surface) {
    const half_edge *edges = triangulation->half_edges.items;
    const edge_constraint *constraints = triangulation->constraints.items;
    if (edges[half_edge_twin(edge)].is_outside) return false;

    for (uint32_t i = edges[edge].constraint; i != NONE; i = constraints[i].next) {
        const prepared_shape *shape = layering_shape(layering, mesh, constraints[i].shape);
        if (shape->role == ROLE_FLOOR && shape->index == surface) return true;
    }
    return false;
}

/// Sums in whole numbers, so that the order of the edges makes no difference.
static void measure_layers(face_merger *merger, const nav_mesh *mesh, const triangulation *triangulation,
                           const layering *layering) {
    const face_side *sides = merger->sides.items;
    for (uint32_t edge = 0; edge < triangulation->half_edges.count; edge++) {
        uint32_t first = merger->first_side.items[edge];
        uint32_t end = first + layering_layers_at(layering, edge).count;

        for (uint32_t i = first; i < end; i++) {
            const face_side *side = &sides[i];
            layer_size *size = &array_at(&merger->layer_sizes, side->layer);

            // Each triangle is counted once, at its first side.
            if (i < side->next && i < side->previous)
                size->twice_area += orient(side->at, sides[side->next].at, sides[side->previous].at);

            bool is_inside = side->twin != NONE && sides[side->twin].layer == side->layer;
            if (is_inside) continue;

            int64_t length = (int64_t)ipoint_distance(side->at, sides[side->next].at);
            uint32_t surface = layering->layers.items[side->layer].surface;
            if (side->twin == NONE && is_on_outline(mesh, triangulation, layering, edge, surface))
                size->outline_walls += length;
            else
                size->other_sides += length;
        }
    }
}

/// A needle that fills a crack between two floors has twins along its outline, and so is no hairline.
static bool is_hairline(layer_size size) {
    bool is_walled_in =
        size.outline_walls > 0 && size.other_sides <= size.outline_walls / 2 + MOST_END_LENGTH;
    return is_walled_in && size.twice_area <= MOST_WIDTH * size.outline_walls;
}

bool hairlines_remove(const skulk_allocator *memory, face_merger *merger, const nav_mesh *mesh,
                      const triangulation *triangulation, const layering *layering) {
    // A leaf that is made from the ground has only the floors that its margins know.
    if (!mesh_is_inflated(mesh) || !mesh->level->stacked || layering->is_from_ground) return true;

    if (!array_reserve(memory, &merger->layer_sizes, layering->layers.count)) return false;
    merger->layer_sizes.count = layering->layers.count;
    for (uint32_t i = 0; i < layering->layers.count; i++) merger->layer_sizes.items[i] = (layer_size){0};
    measure_layers(merger, mesh, triangulation, layering);

    face_side *sides = merger->sides.items;
    for (uint32_t i = 0; i < merger->sides.count; i++) {
        if (!is_hairline(merger->layer_sizes.items[sides[i].layer])) continue;

        if (sides[i].twin != NONE) sides[sides[i].twin].twin = NONE;
        sides[i].twin = sides[i].next = NONE;
    }
    return true;
}
