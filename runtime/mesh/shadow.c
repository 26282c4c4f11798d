// The line crosses a stretch of wall once. It goes on crossing it until one of its ends comes to the wall, or
// it slips past an end of the stretch. So the depth is the least of those distances, and the stretch is made
// longer for as long as that helps.
#include "mesh/shadow.h"

#include "mesh/point.h"

enum { MOST_EDGES_EACH_WAY = 12, MOST_FACES_AT_A_CORNER = 32 };

typedef struct sight_line {
    vec2 from, to;
    vec2 left; // A unit vector.
} sight_line;

// No obstacle can open such an edge.
static bool is_fixed_wall(const nav_mesh *mesh, uint32_t edge) {
    uint32_t twin = mesh->edges.items[edge].twin;
    return twin == NONE || mesh->faces.items[mesh->edges.items[twin].face].kind == FACE_WALL;
}

// The wall's next edge, or the one before. NONE if too many faces meet at the corner.
static uint32_t wall_beside(const nav_mesh *mesh, uint32_t edge, bool is_forward) {
    const mesh_edge *edges = mesh->edges.items;
    for (int i = 0; i < MOST_FACES_AT_A_CORNER; i++) {
        edge = is_forward ? edges[edge].next : edges[edge].previous;
        if (is_fixed_wall(mesh, edge)) return edge;
        edge = edges[edge].twin;
    }
    return NONE;
}

static double distance_to_ends(const nav_mesh *mesh, uint32_t edge, const sight_line *line) {
    vec2 start = ipoint_to_vec2(mesh->edges.items[edge].at);
    vec2 end = ipoint_to_vec2(edge_end(mesh, edge));
    return lesser(vec2_distance(line->from, nearest_on_segment(start, end, line->from)),
                  vec2_distance(line->to, nearest_on_segment(start, end, line->to)));
}

// How far an end of an edge that stops the line lies to its own side of that. The floor is on an edge's left,
// so the edge ends on the left of the line and starts on its right.
static double offset_of_end(const nav_mesh *mesh, uint32_t edge, bool is_forward, const sight_line *line) {
    ipoint corner = is_forward ? edge_end(mesh, edge) : mesh->edges.items[edge].at;
    double offset = vec2_dot(vec2_sub(ipoint_to_vec2(corner), line->from), line->left);
    return is_forward ? offset : -offset;
}

// The depth that one side of the stretch allows, up to `most`.
static double depth_on_side(const nav_mesh *mesh, uint32_t edge, bool is_forward, const sight_line *line,
                            double most) {
    double depth = 0;
    for (int i = 0; i < MOST_EDGES_EACH_WAY; i++) {
        double offset = offset_of_end(mesh, edge, is_forward, line);
        if (offset <= 0) break;

        depth = greater(depth, lesser(offset, most));
        edge = depth < most ? wall_beside(mesh, edge, is_forward) : NONE;
        if (edge == NONE) break;
        most = lesser(most, distance_to_ends(mesh, edge, line));
    }
    return depth;
}

// Whether the line's ends are on the floor's side of the edge and on the other.
static bool is_across(const nav_mesh *mesh, uint32_t edge, const sight_line *line) {
    vec2 start = ipoint_to_vec2(mesh->edges.items[edge].at);
    vec2 along = vec2_sub(ipoint_to_vec2(edge_end(mesh, edge)), start);
    return vec2_cross(along, vec2_sub(line->from, start)) > 0 &&
           vec2_cross(along, vec2_sub(line->to, start)) < 0;
}

double mesh_shadow_depth(const nav_mesh *mesh, uint32_t edge, vec2 from, vec2 to) {
    // A walk forgives a few roundings.
    const double margin = 8 * ROUNDING;

    sight_line line = {.from = from, .to = to};
    if (edge == NONE || !is_fixed_wall(mesh, edge) || !is_across(mesh, edge, &line)) return 0;
    vec2 along = vec2_scale(vec2_sub(to, from), 1 / vec2_distance(from, to));
    line.left = (vec2){-along.y, along.x};

    double depth = distance_to_ends(mesh, edge, &line);
    depth = depth_on_side(mesh, edge, true, &line, depth);
    depth = depth_on_side(mesh, edge, false, &line, depth);
    return greater(0, depth - margin);
}
