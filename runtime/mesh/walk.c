// Follows straight lines across a mesh.
//
// A trace finds where its line leaves the current face, steps into the face beyond, and repeats. Every test
// is exact and is made against the original line, so no error builds up on the way. Walks and slides are
// series of traces.
#include "mesh/walk.h"

#include "level/level.h"
#include "mesh/crossing.h"
#include "mesh/point.h"

/// The most traces in one walk, and in one slide.
enum { MOST_WALK_TRACES = 32, MOST_SLIDE_TRACES = 16 };

/// The furthest that a target may be from the start along either axis. That is outside every level, and near
/// enough for the exact tests not to overflow.
#define FURTHEST_TARGET (1.25 * LATTICE_REACH)

/// Where a line leaves a face: through the inside of `edge`, or at the corner where `edge` starts.
typedef struct face_exit {
    uint32_t edge; ///< NONE if the line misses the face.
    bool at_corner;

    // For an exit through an edge: how far left of the line its ends are, times the line's length.
    int64_t start_side, end_side;

    // For an exit at a corner.
    int64_t corner_progress; ///< How far along the line the corner is, times the line's length.
    bool follows_edge;       ///< One of the face's edges lies on the line.
} face_exit;

/// Finds where the line from `from` in the direction `along` leaves the face that has the edge `first`.
static inline face_exit find_exit(const mesh_edge *edges, uint32_t first, ipoint from, ipoint along) {
    face_exit corner = {.edge = NONE, .at_corner = true, .corner_progress = INT64_MIN};
    uint32_t edge = first;
    int64_t side = cross(along, ipoint_sub(edges[edge].at, from));
    do {
        // Edges run anticlockwise, so the line leaves through the one that goes from its right to its left.
        uint32_t next = edges[edge].next;
        int64_t next_side = cross(along, ipoint_sub(edges[next].at, from));
        if (side < 0 && next_side > 0)
            return (face_exit){.edge = edge, .start_side = side, .end_side = next_side};

        // If no edge does, it leaves at the furthest of the corners that lie on it.
        if (side == 0) {
            int64_t progress = dot(along, ipoint_sub(edges[edge].at, from));
            corner.follows_edge |= next_side == 0;
            if (progress > corner.corner_progress) {
                corner.edge = edge;
                corner.corner_progress = progress;
            }
        }
        side = next_side;
        edge = next;
    } while (edge != first);
    return corner;
}

static inline vec2 exit_position(const nav_mesh *mesh, face_exit leaving) {
    vec2 start = ipoint_to_vec2(mesh->edges.items[leaving.edge].at);
    if (leaving.at_corner) return start;

    vec2 end = ipoint_to_vec2(edge_end(mesh, leaving.edge));
    double fraction = (double)leaving.start_side / (double)(leaving.start_side - leaving.end_side);
    return vec2_add(start, vec2_scale(vec2_sub(end, start), fraction));
}

/// Whether the direction `along` points into the face of `edge`, from the corner where `edge` starts.
static bool corner_opens_toward(const nav_mesh *mesh, uint32_t edge, ipoint along) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint corner = edges[edge].at;
    return cross(ipoint_sub(edge_end(mesh, edge), corner), along) >= 0 &&
           cross(ipoint_sub(corner, edges[edges[edge].previous].at), along) >= 0;
}

/// Goes through the faces around the corner where `first` starts, to the one in which the line goes on.
/// Returns that face's edge from the same corner. Returns NONE if walls are in the way, and records them.
static uint32_t pass_corner(tracer *tracer, uint32_t first, ipoint along) {
    const mesh_edge *edges = tracer->mesh->edges.items;
    tracer->walls[0] = NONE;
    tracer->walls[1] = NONE;

    // Try anticlockwise, as far as a wall or all the way round.
    for (uint32_t edge = first;;) {
        uint32_t incoming = edges[edge].previous;
        edge = tracer_cross(tracer, incoming);
        if (edge == NONE) tracer->walls[0] = incoming;
        if (edge == NONE || edge == first) break;
        if (corner_opens_toward(tracer->mesh, edge, along)) return edge;
    }

    // Then try clockwise.
    for (uint32_t edge = first;;) {
        uint32_t twin = tracer_cross(tracer, edge);
        if (twin == NONE) tracer->walls[1] = edge;
        if (twin == NONE || edges[twin].next == first) return NONE;
        edge = edges[twin].next;
        if (corner_opens_toward(tracer->mesh, edge, along)) return edge;
    }
}

/// The part of a line that is inside one face.
typedef struct line_part {
    ipoint origin, along; ///< The whole line.
    vec2 from, to;
} line_part;

/// A line that runs along an edge pays for the cheaper of the two faces. Returns what that saves on `cost`,
/// which is what `face` charges for a unit of length.
static double saving_along_edges(const tracer *tracer, uint32_t face, double cost, line_part part) {
    const nav_mesh *mesh = tracer->mesh;
    const mesh_edge *edges = mesh->edges.items;
    double saving = 0;

    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        ipoint start = edges[edge].at;
        ipoint end = edge_end(mesh, edge);
        bool is_on_line = cross(part.along, ipoint_sub(start, part.origin)) == 0 &&
                          cross(part.along, ipoint_sub(end, part.origin)) == 0;
        if (is_on_line && edges[edge].across != NONE) {
            double cost_beyond = tracer_face_cost(tracer, edges[edges[edge].across].face);
            double shared = vec2_distance(nearest_on_segment(part.from, part.to, ipoint_to_vec2(start)),
                                          nearest_on_segment(part.from, part.to, ipoint_to_vec2(end)));
            saving += greater(cost - cost_beyond, 0) * shared;
        }
        edge = edges[edge].next;
    } while (edge != first);
    return saving;
}

/// A barred face costs the most that any other can, so that sums stay finite.
static inline double cost_of_part(const tracer *tracer, uint32_t face, line_part part, bool follows_edge) {
    double unit_cost = lesser(tracer_face_cost(tracer, face), MOST_AREA_COST);
    double cost = unit_cost * vec2_distance(part.from, part.to);
    if (follows_edge) cost -= saving_along_edges(tracer, face, unit_cost, part);
    return greater(cost, 0);
}

bool mesh_trace(tracer *tracer, mesh_point *point, ipoint to) {
    const nav_mesh *mesh = tracer->mesh;
    const mesh_edge *edges = mesh->edges.items;
    ipoint from = point->at;
    ipoint along = ipoint_sub(to, from);

    tracer->cost = 0;
    tracer->walls[0] = NONE;
    tracer->walls[1] = NONE;
    if (same_point(from, to)) return true;
    ASSERT(point->face < mesh->faces.count);

    vec2 paid_up_to = ipoint_to_vec2(from);
    for (uint32_t entry = mesh->faces.items[point->face].edge;;) {
        tracer->faces_crossed++;
        face_exit leaving = find_exit(edges, entry, from, along);
        if (leaving.edge == NONE) return false;

        // The line ends in this face unless its end is beyond the exit.
        bool arrived = leaving.at_corner
                           ? leaving.corner_progress >= dot(along, along)
                           : orient(edges[leaving.edge].at, edge_end(mesh, leaving.edge), to) >= 0;
        if (tracer->sums_cost) {
            vec2 end = arrived ? ipoint_to_vec2(to) : exit_position(mesh, leaving);
            line_part part = {from, along, paid_up_to, end};
            tracer->cost += cost_of_part(tracer, edges[entry].face, part, leaving.follows_edge);
            paid_up_to = end;
        }
        if (arrived) {
            *point = (mesh_point){to, edges[entry].face};
            return true;
        }

        // Step into the next face.
        entry =
            leaving.at_corner ? pass_corner(tracer, leaving.edge, along) : tracer_cross(tracer, leaving.edge);
        if (entry != NONE) continue;

        // A wall is in the way. At a corner, pass_corner has recorded it.
        if (!leaving.at_corner) {
            tracer->walls[0] = leaving.edge;
            tracer->walls[1] = NONE;
        }
        point->face = edges[leaving.edge].face;
        point->at = nearest_point_in_face(mesh, point->face, exit_position(mesh, leaving));
        return false;
    }
}

bool mesh_trace_between(tracer *tracer, mesh_point from, mesh_point to) {
    mesh_point end = from;
    if (!mesh_trace(tracer, &end, to.at)) return false;
    if (end.face == to.face) return true;
    if (!same_floor(tracer->mesh, end, to)) return false;

    // Two faces hold the end, and a wall of no thickness may part them. If one does, it blocks the way back.
    // The copy keeps the results of the first trace for the caller.
    struct tracer backward = *tracer;
    return mesh_trace(&backward, &to, from.at);
}

/// Rounds a target to the lattice. One that is far outside the level is brought nearer along the same line.
static ipoint lattice_target(ipoint from, vec2 to) {
    vec2 along = vec2_sub(to, ipoint_to_vec2(from));
    double overshoot = greater(fabs(along.x), fabs(along.y)) / FURTHEST_TARGET;
    if (overshoot > 1 && isfinite(overshoot))
        return nearest_point(vec2_add(ipoint_to_vec2(from), vec2_scale(along, 1 / overshoot)));
    return nearest_point(to);
}

/// Moves `point` along the walls that stopped the last trace, to where they come nearest to `to`. True if it
/// moved to the end of a wall, from which the way may be open again.
static bool follow_wall(const tracer *tracer, mesh_point *point, vec2 to) {
    const nav_mesh *mesh = tracer->mesh;
    double least_squared = squared_distance(ipoint_to_vec2(point->at), to);
    bool is_at_end = false;

    for (size_t i = 0; i < COUNT_OF(tracer->walls); i++) {
        if (tracer->walls[i] == NONE) continue;
        const mesh_edge *wall = &mesh->edges.items[tracer->walls[i]];
        vec2 start = ipoint_to_vec2(wall->at);
        vec2 end = ipoint_to_vec2(edge_end(mesh, tracer->walls[i]));

        vec2 nearest = nearest_on_segment(start, end, to);
        double squared = squared_distance(nearest, to);
        if (squared >= least_squared) continue;

        least_squared = squared;
        is_at_end = squared_distance(nearest, start) == 0 || squared_distance(nearest, end) == 0;
        *point = (mesh_point){nearest_point_in_face(mesh, wall->face, nearest), wall->face};
    }
    return is_at_end;
}

static bool is_on_line_but_for_rounding(ipoint point, ipoint from, ipoint to) {
    vec2 at = ipoint_to_vec2(point);
    vec2 nearest = nearest_on_segment(ipoint_to_vec2(from), ipoint_to_vec2(to), at);
    return squared_distance(at, nearest) <= ROUNDING * ROUNDING;
}

/// If the last trace only grazed the end of a wall, moves `point` to that end, so that the walk can go on
/// from there. False if no end of those walls is on the line from `from` to `target`.
static bool move_to_grazed_corner(const tracer *tracer, mesh_point *point, ipoint from, ipoint target) {
    const mesh_edge *edges = tracer->mesh->edges.items;
    ipoint stop = point->at;
    bool stopped_at_corner = tracer->walls[1] != NONE;
    double least_left = ipoint_distance(stop, target) + ROUNDING;
    bool moved = false;

    for (size_t i = 0; i < COUNT_OF(tracer->walls); i++) {
        uint32_t wall = tracer->walls[i];
        if (wall == NONE) continue;

        const ipoint ends[] = {edges[wall].at, edge_end(tracer->mesh, wall)};
        for (size_t k = 0; k < COUNT_OF(ends); k++) {
            double left = ipoint_distance(ends[k], target);
            bool has_been_tried = stopped_at_corner && same_point(ends[k], stop);
            if (left >= least_left || has_been_tried) continue;
            if (!is_on_line_but_for_rounding(ends[k], from, target)) continue;

            least_left = left;
            *point = (mesh_point){ends[k], edges[wall].face};
            moved = true;
        }
    }
    return moved;
}

bool mesh_walk(tracer *tracer, mesh_point *point, vec2 to) {
    ipoint from = point->at;
    ipoint target = lattice_target(from, to);

    for (int i = 0; i < MOST_WALK_TRACES; i++) {
        if (mesh_trace(tracer, point, target)) return true;

        // A target that rounding has put just beyond the wall counts as reached.
        mesh_point on_wall = *point;
        follow_wall(tracer, &on_wall, ipoint_to_vec2(target));
        if (ipoint_distance(on_wall.at, target) <= ROUNDING) {
            *point = on_wall;
            return true;
        }

        if (!move_to_grazed_corner(tracer, point, from, target)) break;
    }
    return false;
}

void mesh_slide(tracer *tracer, mesh_point *point, vec2 to) {
    ipoint target = lattice_target(point->at, to);
    for (int i = 0; i < MOST_SLIDE_TRACES; i++) {
        if (mesh_trace(tracer, point, target)) return;
        if (!follow_wall(tracer, point, ipoint_to_vec2(target))) return;
    }
}
