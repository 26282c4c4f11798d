#include "mesh/locate.h"

#include "mesh/walk.h"

bool face_holds(const nav_mesh *mesh, uint32_t face, ipoint at) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t first = mesh->faces.items[face].edge, e = first;
    ipoint from = ipoint_sub(edges[e].at, at);
    do {
        e = edges[e].next;
        ipoint to = ipoint_sub(edges[e].at, at);
        if (cross(from, to) < 0) return false;
        from = to;
    } while (e != first);
    return true;
}

bool is_on_edge(const nav_mesh *mesh, mesh_point where) {
    uint32_t first = mesh->faces.items[where.face].edge, e = first;
    do {
        if (orient(mesh->edges.items[e].at, edge_end(mesh, e), where.at) == 0) return true;
        e = mesh->edges.items[e].next;
    } while (e != first);
    return false;
}

ipoint nearest_point_in_face(const nav_mesh *mesh, uint32_t face, vec2 at) {
    ipoint best = nearest_point(at);
    if (face_holds(mesh, face, best)) return best;
    const mesh_edge *edges = mesh->edges.items;
    ipoint rounded = best;
    double least = INFINITY, corners = 0;
    vec2 middle = {0, 0};
    uint32_t first = mesh->faces.items[face].edge, e = first;
    do {
        double distance = squared_distance(at, ipoint_to_vec2(edges[e].at));
        if (distance < least) best = edges[e].at;
        least = lesser(least, distance);
        middle = vec2_add(middle, vec2_sub(ipoint_to_vec2(edges[e].at), at));
        corners++;
        e = edges[e].next;
    } while (e != first);
    for (int32_t i = 0; i < 9; i++) {
        ipoint near = {rounded.x + i % 3 - 1, rounded.y + i / 3 - 1};
        double distance = squared_distance(at, ipoint_to_vec2(near));
        if (distance >= least || !face_holds(mesh, face, near)) continue;
        least = distance;
        best = near;
    }
    // A thin face may hold no lattice point nearby. Its middle is where it is widest.
    double length = vec2_length(middle);
    for (int64_t step = 2; (double)(step * step) < least && (double)step * corners < length; step *= 2) {
        ipoint inward = nearest_point(vec2_add(at, vec2_scale(middle, (double)step / length)));
        if (face_holds(mesh, face, inward)) return inward;
    }
    return best;
}

typedef struct nearest_search {
    const nav_mesh *mesh;
    const face_filter *filter;
    vec2 at;
    vec2 entry; ///< The nearest point of the level's box.
    ipoint rounded;
    double height; ///< On the ground, if it does not matter.
    double least;  ///< Remoteness.
    double tie;    ///< Of equally near faces, the one with the least of this wins.
    uint32_t face;
    vec2 found;
} nearest_search;

/// The squared distance, less that of `entry`: from far away, that part would round off all the rest.
static double remoteness(const nearest_search *search, vec2 point) {
    vec2 further = vec2_sub(point, search->entry);
    return vec2_dot(further, further) + 2 * vec2_dot(further, vec2_sub(search->entry, search->at));
}

static vec2 nearest_in_box(ibox box, vec2 at) {
    return (vec2){clamp(at.x, box.low.x, box.high.x), clamp(at.y, box.low.y, box.high.y)};
}

static double box_distance(const nearest_search *search, ibox box) {
    return remoteness(search, nearest_in_box(box, search->at));
}

static double nearest_on_face(const nearest_search *search, uint32_t face, vec2 *found) {
    const nav_mesh *mesh = search->mesh;
    *found = ipoint_to_vec2(search->rounded);
    if (box_holds(mesh->faces.items[face].box, search->rounded) && face_holds(mesh, face, search->rounded))
        return 0;
    double least = INFINITY;
    uint32_t first = mesh->faces.items[face].edge, e = first;
    do {
        vec2 near = nearest_on_segment(ipoint_to_vec2(mesh->edges.items[e].at),
                                       ipoint_to_vec2(edge_end(mesh, e)), search->at);
        double distance = remoteness(search, near);
        if (distance < least) *found = near;
        least = lesser(least, distance);
        e = mesh->edges.items[e].next;
    } while (e != first);
    return least;
}

static void try_face(nearest_search *search, uint32_t face) {
    const prepared_level *level = search->mesh->level;
    vec2 found;
    double distance = nearest_on_face(search, face, &found), tie = face_height(search->mesh, face, found);
    if (!is_ground(search->height)) {
        tie = fabs(tie - search->height);
        double beyond_step = greater(tie - level->climb, 0) * level->lattice.scale;
        distance += beyond_step * beyond_step;
    }
    if (distance > search->least || (distance == search->least && tie >= search->tie)) return;
    search->least = distance;
    search->tie = tie;
    search->face = face;
    search->found = found;
}

static void search_node(nearest_search *search, uint32_t id) {
    const nav_mesh *mesh = search->mesh;
    const mesh_node *node = &mesh->nodes.items[id];
    if (node->floor_area == 0 || box_distance(search, node->box) > search->least + 1) return;
    for (uint32_t f = node->faces; f != NONE; f = mesh->faces.items[f].next)
        if (mesh->faces.items[f].kind == FACE_FLOOR &&
            box_distance(search, mesh->faces.items[f].box) <= search->least + 1 &&
            (!search->filter || search->filter->allows(search->filter->user, f)))
            try_face(search, f);
    if (node->low == NONE) return;
    bool low_first = box_distance(search, mesh->nodes.items[node->low].box) <=
                     box_distance(search, mesh->nodes.items[node->high].box);
    search_node(search, low_first ? node->low : node->high);
    search_node(search, low_first ? node->high : node->low);
}

/// Some floor that holds `at`, or NONE. It may miss one that only touches it.
static uint32_t floor_holding(const nav_mesh *mesh, ipoint at) {
    const mesh_node *nodes = mesh->nodes.items, *node = nodes;
    while (node->low != NONE) node = &nodes[box_holds(nodes[node->low].box, at) ? node->low : node->high];
    uint32_t id = node->faces;
    for (; id != NONE; id = mesh->faces.items[id].next)
        if (box_holds(mesh->faces.items[id].box, at) && mesh->faces.items[id].kind == FACE_FLOOR &&
            face_holds(mesh, id, at))
            break;
    return id;
}

bool mesh_locate(const nav_mesh *mesh, vec3 point, const face_filter *filter, mesh_point *out) {
    const prepared_level *level = mesh->level;
    vec2 at = to_lattice(&level->lattice, plan(point));
    ipoint rounded = nearest_point(at);
    if (!level->stacked && !filter) {
        *out = (mesh_point){rounded, floor_holding(mesh, rounded)};
        if (out->face != NONE) return true;
    }
    at = (vec2){clamp(at.x, -1e100, 1e100), clamp(at.y, -1e100, 1e100)};
    double height = level->stacked ? lesser(point.z, 1e15) : SKULK_GROUND;
    // The lowest floor here may be too near a wall for this radius. It is still the floor that was meant.
    if (level->stacked && is_ground(height) && mesh != mesh->base &&
        mesh_locate(mesh->base, point, NULL, out))
        height = mesh_point_position(mesh->base, *out).z;
    nearest_search search = {
        mesh, filter, at, nearest_in_box(level->box, at), rounded, height, INFINITY, INFINITY, NONE, {0, 0}};
    search_node(&search, 0);
    if (search.face == NONE) return false;
    *out = (mesh_point){nearest_point_in_face(mesh, search.face, search.found), search.face};
    // The nearest point of a slope is not the one straight below, which is the one that was meant.
    if (level->stacked && !filter && !same_point(out->at, rounded)) {
        tracer straight = {.mesh = mesh};
        mesh_point below = *out;
        if (mesh_walk(&straight, &below, at)) *out = below;
    }
    return true;
}

bool mesh_point_of_spot(const nav_mesh *mesh, nav_spot spot, mesh_point *out) {
    *out = (mesh_point){snap_to_lattice(&mesh->level->lattice, plan(spot.at)), spot.face};
    return (spot.face < mesh->faces.count && mesh->faces.items[spot.face].kind == FACE_FLOOR &&
            face_holds(mesh, spot.face, out->at)) ||
           mesh_locate(mesh, spot.at, NULL, out);
}

bool nav_snap(const nav_mesh *mesh, vec3 point, nav_spot *out) {
    mesh_point found;
    if (!mesh_locate(mesh, point, NULL, &found)) return false;
    *out = spot_of(mesh, found, plan(point));
    return true;
}

double nav_room(const nav_mesh *mesh, nav_spot spot) {
    if (spot.face >= mesh->faces.count || mesh->faces.items[spot.face].kind != FACE_FLOOR) return 0;
    const mesh_face *face = &mesh->faces.items[spot.face];
    const surface *plane = &mesh->level->surfaces.items[face->surface];
    if (plane->low != plane->high) return 0;
    ipoint at = snap_to_lattice(&mesh->level->lattice, plan(spot.at));
    double least = INFINITY;
    uint32_t e = face->edge;
    do {
        ipoint from = mesh->edges.items[e].at, along = ipoint_sub(edge_end(mesh, e), from);
        double inside = (double)cross(along, ipoint_sub(at, from));
        least = lesser(least, inside * fabs(inside) / (double)dot(along, along));
        e = mesh->edges.items[e].next;
    } while (e != face->edge);
    return greater(sqrt(greater(least, 0)) - ROUNDING, 0) / mesh->level->lattice.scale;
}

/// The side that ends the triangle of a leaf's floor in which `left` of its area is used up. Each face is a
/// fan from its first corner.
static uint32_t side_at_area(const nav_mesh *mesh, const mesh_node *leaf, double left) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t found = NONE;
    for (uint32_t id = leaf->faces; id != NONE; id = mesh->faces.items[id].next) {
        const mesh_face *face = &mesh->faces.items[id];
        for (uint32_t e = edges[face->edge].next; face->kind == FACE_FLOOR && e != face->edge;
             e = edges[e].next) {
            int64_t area = orient(edges[face->edge].at, edges[e].at, edge_end(mesh, e));
            if (area > 0) found = e;
            left -= (double)area;
            if (left < 0) return found;
        }
    }
    return found;
}

bool nav_random_spot(const nav_mesh *mesh, random_stream *random, nav_spot *out) {
    const mesh_node *nodes = mesh->nodes.items, *node = nodes;
    if (node->floor_area == 0) return false;
    double left = random_unit(random) * node->floor_area, u = random_unit(random), v = random_unit(random);
    while (node->low != NONE) {
        bool low = left < nodes[node->low].floor_area || nodes[node->high].floor_area == 0;
        if (!low) left -= nodes[node->low].floor_area;
        node = &nodes[low ? node->low : node->high];
    }
    const mesh_edge *edges = mesh->edges.items;
    uint32_t e = side_at_area(mesh, node, left), id = edges[e].face;
    ipoint a = edges[mesh->faces.items[id].edge].at, b = ipoint_sub(edges[e].at, a),
           c = ipoint_sub(edge_end(mesh, e), a);
    vec2 step = u + v > 1
                    ? vec2_add(vec2_scale(ipoint_to_vec2(b), 1 - u), vec2_scale(ipoint_to_vec2(c), 1 - v))
                    : vec2_add(vec2_scale(ipoint_to_vec2(b), u), vec2_scale(ipoint_to_vec2(c), v));
    *out = (nav_spot){
        mesh_point_position(
            mesh, (mesh_point){nearest_point_in_face(mesh, id, vec2_add(ipoint_to_vec2(a), step)), id}),
        id};
    return true;
}
