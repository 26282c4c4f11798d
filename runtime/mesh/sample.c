// Picks a random point, uniformly over the floor of a mesh.
//
// Imagine the floor's triangles laid end to end, in the order of the tree. One random number picks an offset
// into their total area, and so a triangle. Two more pick a point in that triangle.
#include "mesh/point.h"

/// Finds the leaf in which `offset` falls, and makes `offset` relative to that leaf.
static const mesh_node *leaf_at_offset(const nav_mesh *mesh, double *offset) {
    const mesh_node *nodes = mesh->nodes.items;
    const mesh_node *node = &nodes[MESH_ROOT];
    while (!mesh_node_is_leaf(node)) {
        // Rounding must not lead into a child with no floor.
        bool is_in_low = *offset < nodes[node->low].floor_area || nodes[node->high].floor_area == 0;
        if (!is_in_low) *offset -= nodes[node->low].floor_area;
        node = &nodes[is_in_low ? node->low : node->high];
    }
    return node;
}

/// Finds the triangle of a leaf in which `offset` falls. Each face counts as a fan from its first corner, so
/// a triangle is named by the edge opposite that corner.
static uint32_t triangle_at_offset(const nav_mesh *mesh, const mesh_node *leaf, double offset) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t last_with_area = NONE;

    for (uint32_t id = leaf->faces; id != NONE; id = mesh->faces.items[id].next) {
        const mesh_face *face = &mesh->faces.items[id];
        if (face->kind != FACE_FLOOR) continue;

        for (uint32_t edge = edges[face->edge].next; edge != face->edge; edge = edges[edge].next) {
            int64_t area = orient(edges[face->edge].at, edges[edge].at, edge_end(mesh, edge));
            if (area > 0) last_with_area = edge;
            offset -= (double)area;
            if (offset < 0) return last_with_area;
        }
    }
    return last_with_area;
}

bool nav_random_spot(const nav_mesh *mesh, random_stream *random, nav_spot *out) {
    double floor_area = mesh->nodes.items[MESH_ROOT].floor_area;
    if (floor_area == 0) return false;

    double offset = random_unit(random) * floor_area;
    const mesh_node *leaf = leaf_at_offset(mesh, &offset);
    uint32_t edge = triangle_at_offset(mesh, leaf, offset);
    ASSERT(edge != NONE);

    const mesh_edge *edges = mesh->edges.items;
    uint32_t face = edges[edge].face;
    ipoint apex = edges[mesh->faces.items[face].edge].at;
    vec2 first_side = ipoint_to_vec2(ipoint_sub(edges[edge].at, apex));
    vec2 second_side = ipoint_to_vec2(ipoint_sub(edge_end(mesh, edge), apex));

    // Pick a point in the parallelogram on those two sides, and fold its far half back onto the triangle.
    double u = random_unit(random);
    double v = random_unit(random);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    vec2 from_apex = vec2_add(vec2_scale(first_side, u), vec2_scale(second_side, v));

    mesh_point point = {nearest_point_in_face(mesh, face, vec2_add(ipoint_to_vec2(apex), from_apex)), face};
    *out = (nav_spot){mesh_point_position(mesh, point), face};
    return true;
}
