// Finds the faces that bypass a wall, and those that are reached only through them.
#include "mesh/bypass.h"

#include "mesh/inflate.h"

/// Whether two edges run against each other along one line, for some length.
static bool are_back_to_back(const nav_mesh *mesh, uint32_t one, uint32_t other) {
    ipoint from = mesh->edges.items[one].at;
    ipoint to = edge_end(mesh, one);
    ipoint other_from = mesh->edges.items[other].at;
    ipoint other_to = edge_end(mesh, other);
    if (orient(from, to, other_from) != 0 || orient(from, to, other_to) != 0) return false;

    ipoint along = ipoint_sub(to, from);
    return dot(along, ipoint_sub(other_to, other_from)) < 0 && dot(along, ipoint_sub(other_from, from)) > 0 &&
           dot(along, ipoint_sub(other_to, to)) < 0;
}

/// Whether the face is one step from the wall's floor, right behind the wall, and has joined another there.
static bool bypasses(const nav_mesh *mesh, uint32_t face, uint32_t wall) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t surface = mesh->faces.items[face].surface;
    uint32_t walls_surface = mesh->faces.items[edges[wall].face].surface;
    if (surface == walls_surface) return false;

    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        bool leads_on = edges[edge].across != NONE && are_back_to_back(mesh, wall, edge);
        if (leads_on &&
            surfaces_join(mesh->level, surface, walls_surface, edges[edge].at, edge_end(mesh, edge)))
            return true;
        edge = edges[edge].next;
    } while (edge != first);
    return false;
}

/// The first surface in `faces` that bypasses the wall, or NONE.
static uint32_t find_bypassing_surface(const nav_mesh *mesh, uint32_t wall, const index_array *faces) {
    for (uint32_t i = 0; i < faces->count; i++)
        if (bypasses(mesh, faces->items[i], wall)) return mesh->faces.items[faces->items[i]].surface;
    return NONE;
}

bool bypass_is_among(const nav_mesh *mesh, uint32_t wall, const index_array *faces) {
    return find_bypassing_surface(mesh, wall, faces) != NONE;
}

static void remove_surface(const nav_mesh *mesh, uint32_t surface, index_array *faces) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < faces->count; i++)
        if (mesh->faces.items[faces->items[i]].surface != surface) faces->items[kept++] = faces->items[i];
    faces->count = kept;
}

/// If `face` is among those from index `reached` on, moves it to that index. Gives the new `reached`.
static uint32_t mark_reached(index_array *faces, uint32_t reached, uint32_t face) {
    for (uint32_t i = reached; i < faces->count; i++) {
        if (faces->items[i] != face) continue;

        faces->items[i] = faces->items[reached];
        faces->items[reached] = face;
        return reached + 1;
    }
    return reached;
}

void bypass_leave_out(const nav_mesh *mesh, uint32_t wall, int32_t radius, index_array *faces) {
    const mesh_edge *edges = mesh->edges.items;
    ASSERT(faces->count > 0 && faces->items[0] == edges[wall].face);
    for (uint32_t surface; (surface = find_bypassing_surface(mesh, wall, faces)) != NONE;)
        remove_surface(mesh, surface, faces);

    // Flood again over what is left. The faces that are reached gather at the start of the list.
    uint32_t reached = 1;
    for (uint32_t i = 0; i < reached; i++) {
        uint32_t first = mesh->faces.items[faces->items[i]].edge;
        uint32_t edge = first;
        do {
            if (edges[edge].across != NONE && margin_crosses_edge(mesh, wall, edge, radius))
                reached = mark_reached(faces, reached, edges[edges[edge].across].face);
            edge = edges[edge].next;
        } while (edge != first);
    }
    faces->count = reached;
}
