// Questions about a point and the one face that it is on.
#include "mesh/point.h"

uint32_t next_floor_at_point(face_cursor *cursor) {
    const nav_mesh *mesh = cursor->mesh;
    for (uint32_t face; (face = next_face(cursor)) != NONE;)
        if (mesh->faces.items[face].kind == FACE_FLOOR && face_holds(mesh, face, cursor->box.low))
            return face;
    return NONE;
}

bool is_on_edge(const nav_mesh *mesh, mesh_point point) {
    uint32_t first = mesh->faces.items[point.face].edge;
    uint32_t edge = first;
    do {
        if (orient(mesh->edges.items[edge].at, edge_end(mesh, edge), point.at) == 0) return true;
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return false;
}

bool step_into_face(const nav_mesh *mesh, mesh_point *place) {
    vec2 inward = {0, 0};
    uint32_t first = mesh->faces.items[place->face].edge;
    uint32_t edge = first;
    do {
        inward = vec2_add(inward, ipoint_to_vec2(ipoint_sub(mesh->edges.items[edge].at, place->at)));
        edge = mesh->edges.items[edge].next;
    } while (edge != first);

    vec2 step = vec2_scale(inward, INSET / greater(vec2_length(inward), 1));
    place->at = nearest_point(vec2_add(ipoint_to_vec2(place->at), step));
    return face_holds(mesh, place->face, place->at) && !is_on_edge(mesh, *place);
}

ipoint nearest_point_in_face(const nav_mesh *mesh, uint32_t face, vec2 at) {
    ipoint rounded = nearest_point(at);
    if (face_holds(mesh, face, rounded)) return rounded;

    // The nearest corner is on the face for certain, so it is the answer to beat.
    const mesh_edge *edges = mesh->edges.items;
    ipoint best = rounded;
    double best_squared = INFINITY;
    vec2 inward = {0, 0}; // The sum of the vectors to the corners, which points at the face's centre.
    double corner_count = 0;
    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        vec2 corner = ipoint_to_vec2(edges[edge].at);
        double squared = squared_distance(at, corner);
        if (squared < best_squared) best = edges[edge].at;
        best_squared = lesser(best_squared, squared);
        inward = vec2_add(inward, vec2_sub(corner, at));
        corner_count++;
        edge = edges[edge].next;
    } while (edge != first);

    // Usually the face holds one of the lattice points next to the rounded one.
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            ipoint neighbour = {rounded.x + dx, rounded.y + dy};
            double squared = squared_distance(at, ipoint_to_vec2(neighbour));
            if (squared >= best_squared || !face_holds(mesh, face, neighbour)) continue;
            best_squared = squared;
            best = neighbour;
        }
    }

    // A thin face may hold no lattice point nearby. Try ever longer steps toward its centre, where it is
    // widest, while they stay short of both the centre and the best point so far.
    double inward_length = vec2_length(inward);
    for (int64_t step = 2; (double)(step * step) < best_squared; step *= 2) {
        bool is_short_of_centre = (double)step * corner_count < inward_length;
        if (!is_short_of_centre) break;

        ipoint further_in = nearest_point(vec2_add(at, vec2_scale(inward, (double)step / inward_length)));
        if (face_holds(mesh, face, further_in)) return further_in;
    }
    return best;
}

double nav_room(const nav_mesh *mesh, nav_spot spot) {
    if (!mesh_has_floor_face(mesh, spot.face)) return 0;
    const mesh_face *face = &mesh->faces.items[spot.face];
    const surface *surface = &mesh->level->surfaces.items[face->surface];
    if (surface->low != surface->high) return 0;

    // Find the least squared distance to the line of an edge. It is negative outside that line.
    ipoint at = snap_to_lattice(&mesh->level->lattice, plan(spot.at));
    double least_squared = INFINITY;
    uint32_t edge = face->edge;
    do {
        ipoint from = mesh->edges.items[edge].at;
        ipoint along = ipoint_sub(edge_end(mesh, edge), from);
        double side = (double)cross(along, ipoint_sub(at, from));
        least_squared = lesser(least_squared, side * fabs(side) / (double)dot(along, along));
        edge = mesh->edges.items[edge].next;
    } while (edge != face->edge);

    double distance = sqrt(greater(least_squared, 0));
    return greater(distance - ROUNDING, 0) / mesh->level->lattice.scale;
}
