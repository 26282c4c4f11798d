// Inflates a level's walls, in one of two ways.
//
// If no floor lies over another, each loop of walls is offset as a whole. Together the loops make one shape,
// the free space, which winds above zero just where a body fits.
//
// If floors are stacked, a wall must not cut into the floors above and below it. So each wall gets a shape of
// its own, a margin, which lists the surfaces that it applies to.
#include "mesh/inflate.h"

#include "mesh/bypass.h"

/// The allowance for finding the surfaces of one margin, and the charge for each face that this visits.
enum { ALLOWANCE_PER_MARGIN = 1 << 14, WORK_PER_FACE = 128 };

/// A point within this part of the radius from a corner, less ROUNDING_GUARD lattice units, is inside the
/// offset of that corner for certain.
#define SURELY_COVERED 0.98
#define ROUNDING_GUARD 4

/// The stub of wall that goes with the margin of a corner, in lattice units. It is just long enough to have
/// the wall's direction.
#define CORNER_STUB 1024.0

typedef struct inflater {
    const skulk_allocator *memory;
    const nav_mesh *bare;
    nav_mesh *mesh;
    segment_array *segments;
    budget *work;

    /// The wall from which each edge of a loop, or each face near a margin, was last visited; or NONE.
    uint32_t *visited_from;

    // For loops.
    uint32_t free_space; ///< The index of that shape.
    ipoint_array loop;
    ARRAY(bool) is_reflex; ///< For each point of `loop`.

    // For margins.
    uint32_t *listed_for; ///< For each surface, the last margin that listed it; or NONE.
    index_array near_faces;
} inflater;

static offset_job offset_job_for(const inflater *inflater, uint32_t shape) {
    return (offset_job){inflater->memory, inflater->segments, shape, inflater->mesh->lattice_radius};
}

/// The wall that starts where `wall` ends. It is found by turning through the floor around that corner.
static uint32_t next_wall(const nav_mesh *mesh, uint32_t wall) {
    const mesh_edge *edges = mesh->edges.items;
    ASSERT(edges[wall].across == NONE);

    uint32_t edge = edges[wall].next;
    while (edges[edge].across != NONE) edge = edges[edges[edge].across].next;
    return edge;
}

/// Whether more than half a turn of floor lies around the start of a wall.
static bool starts_at_reflex_corner(const nav_mesh *mesh, uint32_t wall) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint corner = edges[wall].at;
    ipoint out = ipoint_sub(edge_end(mesh, wall), corner);

    for (uint32_t edge = wall; edge != NONE; edge = edges[edges[edge].previous].across) {
        ipoint in = ipoint_sub(corner, edges[edges[edge].previous].at);
        if (offset_turns_right(in, out)) return true;
    }
    return false;
}

/// Whether `at` is within a lattice unit of the line between its neighbours. Such a point is only where a
/// straight wall was cut.
static bool is_straight(ipoint before, ipoint at, ipoint after) {
    return dot(ipoint_sub(at, before), ipoint_sub(after, at)) > 0 &&
           fabs((double)orient(before, at, after)) <= ipoint_distance(before, after);
}

/// Offsets the loop that the wall `first` is part of, unless that has been done.
static bool inflate_loop(inflater *inflater, uint32_t first) {
    if (inflater->visited_from[first] != NONE) return true;
    const nav_mesh *bare = inflater->bare;
    ipoint_array *loop = &inflater->loop;
    loop->count = 0;
    inflater->is_reflex.count = 0;

    // Collect the loop's true corners.
    for (uint32_t wall = first; inflater->visited_from[wall] == NONE; wall = next_wall(bare, wall)) {
        inflater->visited_from[wall] = first;
        ipoint at = bare->edges.items[wall].at;
        if (loop->count > 0 && is_straight(loop->items[loop->count - 1], at, edge_end(bare, wall))) continue;

        bool is_reflex = starts_at_reflex_corner(bare, wall);
        if (!array_push(inflater->memory, loop, at)) return false;
        if (!array_push(inflater->memory, &inflater->is_reflex, is_reflex)) return false;
    }

    // Only now can the first point be tested.
    bool starts_straight =
        loop->count > 3 && is_straight(loop->items[loop->count - 1], loop->items[0], loop->items[1]);
    uint32_t skipped = starts_straight ? 1 : 0;
    return offset_loop(offset_job_for(inflater, inflater->free_space), loop->items + skipped,
                       inflater->is_reflex.items + skipped, loop->count - skipped);
}

static bool is_point_near_edge(const nav_mesh *mesh, ipoint point, uint32_t edge, double distance) {
    vec2 at = ipoint_to_vec2(point);
    vec2 start = ipoint_to_vec2(mesh->edges.items[edge].at);
    vec2 end = ipoint_to_vec2(edge_end(mesh, edge));
    return squared_distance(at, nearest_on_segment(start, end, at)) <= distance * distance;
}

static bool has_end_near_edge(const nav_mesh *mesh, uint32_t edge, uint32_t other, double distance) {
    return is_point_near_edge(mesh, mesh->edges.items[edge].at, other, distance) ||
           is_point_near_edge(mesh, edge_end(mesh, edge), other, distance);
}

bool margin_crosses_edge(const nav_mesh *mesh, uint32_t wall, uint32_t edge, double radius) {
    // A straight line from the wall can leave a face only by an edge that has some of the wall on its inner
    // side.
    ipoint from = mesh->edges.items[edge].at;
    ipoint to = edge_end(mesh, edge);
    if (orient(from, to, mesh->edges.items[wall].at) < 0 && orient(from, to, edge_end(mesh, wall)) < 0)
        return false;

    // Segments that do not cross come nearest at an end of one of them.
    return has_end_near_edge(mesh, wall, edge, radius) || has_end_near_edge(mesh, edge, wall, radius);
}

/// Lists the unvisited neighbours of `face` that the margin of `wall` spreads to.
static bool list_neighbours(inflater *inflater, const mesh_face *face, uint32_t wall) {
    const mesh_edge *edges = inflater->bare->edges.items;
    uint32_t edge = face->edge;
    do {
        uint32_t neighbour = edges[edge].across == NONE ? NONE : edges[edges[edge].across].face;
        bool is_new = neighbour != NONE && inflater->visited_from[neighbour] != wall;
        if (is_new && margin_crosses_edge(inflater->bare, wall, edge, inflater->mesh->lattice_radius)) {
            inflater->visited_from[neighbour] = wall;
            if (!array_push(inflater->memory, &inflater->near_faces, neighbour)) return false;
        }
        edge = edges[edge].next;
    } while (edge != face->edge);
    return true;
}

/// Lists each face that can be walked to from a wall without going further from it than the radius. This is a
/// flood fill over the bare mesh.
static bool list_near_faces(inflater *inflater, uint32_t wall) {
    const nav_mesh *bare = inflater->bare;
    index_array *faces = &inflater->near_faces;
    uint32_t first_face = bare->edges.items[wall].face;
    faces->count = 0;
    if (!array_push(inflater->memory, faces, first_face)) return false;
    inflater->visited_from[first_face] = wall;

    for (uint32_t i = 0; i < faces->count; i++) {
        if (!spend(inflater->work, WORK_PER_FACE)) return false;
        if (!list_neighbours(inflater, &bare->faces.items[faces->items[i]], wall)) return false;
    }
    return true;
}

bool inflate_one_wall(offset_job job, const nav_mesh *bare, uint32_t wall, margin_part part) {
    uint32_t next = next_wall(bare, wall);
    ipoint from = bare->edges.items[wall].at;
    ipoint to = edge_end(bare, wall);
    ipoint after = edge_end(bare, next);
    bool is_reflex = starts_at_reflex_corner(bare, next);
    if (part == MARGIN_WHOLE) return offset_wall(job, from, to, after, is_reflex);

    // Where the wall was only cut, or turns inward, it has no corner to keep clear of.
    if (!is_reflex || is_straight(from, to, after)) return true;

    double share = lesser(CORNER_STUB / ipoint_distance(from, to), 1);
    ipoint back = nearest_point(vec2_scale(ipoint_to_vec2(ipoint_sub(from, to)), share));
    return offset_wall(job, (ipoint){to.x + back.x, to.y + back.y}, to, after, is_reflex);
}

/// Adds a part of a wall's margin as a new shape, which applies to the surfaces of the near faces.
static bool add_margin(inflater *inflater, uint32_t wall, margin_part part) {
    nav_mesh *mesh = inflater->mesh;
    uint32_t shape = mesh->shapes.count;
    prepared_shape margin = {
        .role = ROLE_WALL_MARGIN,
        .surfaces.first = mesh->margin_surfaces.count,
        .low = INFINITY,
        .high = -INFINITY,
    };

    for (uint32_t i = 0; i < inflater->near_faces.count; i++) {
        uint32_t surface = inflater->bare->faces.items[inflater->near_faces.items[i]].surface;
        if (inflater->listed_for[surface] == shape) continue;
        if (!array_push(inflater->memory, &mesh->margin_surfaces, surface)) return false;

        inflater->listed_for[surface] = shape;
        margin.surfaces.count++;
        margin.low = lesser(margin.low, mesh->level->surfaces.items[surface].low);
        margin.high = greater(margin.high, mesh->level->surfaces.items[surface].high);
    }

    if (!array_push(inflater->memory, &mesh->shapes, margin)) return false;
    return inflate_one_wall(offset_job_for(inflater, shape), inflater->bare, wall, part);
}

/// Adds the margin of one wall.
static bool inflate_wall(inflater *inflater, uint32_t wall) {
    index_array *faces = &inflater->near_faces;
    budget_begin_part(inflater->work, ALLOWANCE_PER_MARGIN);
    if (!list_near_faces(inflater, wall)) return false;

    // Those who bypass the wall must still keep clear of its corner.
    if (bypass_is_among(inflater->bare, wall, faces)) {
        if (!spend(inflater->work, (int64_t)faces->count * faces->count)) return false;
        if (!add_margin(inflater, wall, MARGIN_CORNER)) return false;
        bypass_leave_out(inflater->bare, wall, inflater->mesh->lattice_radius, faces);
    }

    budget_end_part(inflater->work);
    return add_margin(inflater, wall, MARGIN_WHOLE);
}

static bool inflate_walls(inflater *inflater) {
    const nav_mesh *bare = inflater->bare;
    const mesh_edge *edges = bare->edges.items;

    inflater->free_space = inflater->mesh->shapes.count;
    if (!array_push(inflater->memory, &inflater->mesh->shapes, (prepared_shape){.role = ROLE_FREE_SPACE}))
        return false;

    face_cursor cursor;
    faces_in_box(&cursor, bare, bare->level->box);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        const mesh_face *face = &bare->faces.items[id];
        if (face->kind != FACE_FLOOR) continue;

        uint32_t edge = face->edge;
        do {
            if (edges[edge].across == NONE) {
                bool added =
                    bare->level->stacked ? inflate_wall(inflater, edge) : inflate_loop(inflater, edge);
                if (!added) return false;
            }
            edge = edges[edge].next;
        } while (edge != face->edge);
    }
    return true;
}

/// Whether one of the level's own shapes is still needed beside the inflated walls. The free space stands for
/// the walls and pits, and in a flat level for the floors too. Margins stand for nothing.
static bool is_still_needed(const prepared_level *level, shape_role role) {
    if (level->stacked || role == ROLE_AREA) return true;
    return role == ROLE_FLOOR && !level->flat;
}

/// An array of `count` times NONE, or NULL if memory runs out.
static uint32_t *array_of_none(const skulk_allocator *memory, uint32_t count) {
    uint32_t *items = memory_take(memory, count, sizeof *items);
    if (!items) return NULL;
    for (uint32_t i = 0; i < count; i++) items[i] = NONE;
    return items;
}

bool inflate_level(const skulk_allocator *memory, nav_mesh *mesh, const nav_mesh *bare,
                   segment_array *segments, budget *work) {
    const prepared_level *level = mesh->level;
    ASSERT(mesh_is_inflated(mesh) && !mesh_is_inflated(bare));
    ASSERT(bare->level == level);

    for (uint32_t i = 0; i < level->segments.count; i++) {
        const isegment *segment = &level->segments.items[i];
        if (!is_still_needed(level, level->shapes.items[segment->shape].role)) continue;
        if (!array_push(memory, segments, *segment)) return false;
    }

    // `visited_from` is indexed by edge or by face, and there are never more faces than edges.
    ASSERT(bare->faces.count <= bare->edges.count);
    inflater inflater = {.memory = memory, .bare = bare, .mesh = mesh, .segments = segments, .work = work};
    inflater.visited_from = array_of_none(memory, bare->edges.count);
    inflater.listed_for = array_of_none(memory, level->surfaces.count);
    bool inflated = inflater.visited_from && inflater.listed_for && inflate_walls(&inflater);

    memory_free(memory, inflater.visited_from);
    memory_free(memory, inflater.listed_for);
    array_free(memory, &inflater.loop);
    array_free(memory, &inflater.is_reflex);
    array_free(memory, &inflater.near_faces);
    return inflated;
}

bool inflate_covers_box(const nav_mesh *bare, ibox box, int32_t radius) {
    // A corner covers the box if it is near enough to the box's centre. Find a square of such positions.
    double half_diagonal = ipoint_distance(box.low, box.high) / 2;
    double half_side = (SURELY_COVERED * radius - half_diagonal) / sqrt(2) - ROUNDING_GUARD;
    if (half_side < 0 || bare->level->stacked) return false;
    ipoint centre = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
    ibox square = box_grown((ibox){centre, centre}, (int32_t)half_side);

    const mesh_edge *edges = bare->edges.items;
    face_cursor cursor;
    faces_in_box(&cursor, bare, square);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        uint32_t first = bare->faces.items[face].edge;
        uint32_t edge = first;
        do {
            if (edges[edge].across == NONE && box_holds(square, edges[edge].at)) return true;
            edge = edges[edge].next;
        } while (edge != first);
    }
    return false;
}
