#include "planner/pivots.h"

#include "mesh/offset.h"
#include "mesh/walk.h"
#include "planner/work.h"

/// The pivots round a disc stand this many of its radii from its centre: a little outside the octagon whose
/// sides touch it.
static const double DISC_PIVOT_RADII = 1.09;

// A pivot's key is an edge that starts at it. The keys of links' ends follow those, then those round
// discs, and last a key for the breakable obstacles in each face.

static uint32_t link_end_key(const nav_mesh *mesh, uint32_t end) { return mesh->edges.count + end; }

static uint32_t disc_key(const nav_mesh *mesh, uint32_t disc, uint32_t which) {
    return link_end_key(mesh, 2 * mesh->level->links.count) + disc * PIVOTS_ROUND_DISC + which;
}

static uint32_t face_key(const nav_mesh *mesh, uint32_t face) {
    return disc_key(mesh, PLAN_MOST_DISCS, 0) + face;
}

bool pivots_reset(pivot_set *set, const skulk_allocator *memory, const nav_mesh *mesh) {
    set->pivots.count = 0;
    set->vertices.count = 0;
    return fill_to(memory, &set->by_key, disc_key(mesh, PLAN_MOST_DISCS, 0), NONE);
}

void pivots_free(pivot_set *set, const skulk_allocator *memory) {
    array_free(memory, &set->pivots);
    array_free(memory, &set->vertices);
    array_free(memory, &set->by_key);
}

static uint32_t find(const pivot_set *set, uint32_t key) {
    uint32_t id = set->by_key.items[key];
    return id < set->pivots.count && set->pivots.items[id].key == key ? id : NONE;
}

static pivot point_pivot(mesh_point centre, uint32_t key) {
    return (pivot){.centre = centre, .key = key, .link_end = NONE, .last_scan = NONE, .last_settled = NONE};
}

static bool add(pivot_set *set, search_space *space, pivot pivot, uint32_t *out) {
    if (!array_push(space->memory, &set->pivots, pivot)) return false;

    *out = set->pivots.count - 1;
    if (pivot.key != NONE) set->by_key.items[pivot.key] = *out;
    return true;
}

/// The faces round a vertex that can be turned to from one of them.
typedef struct vertex_fan {
    uint32_t first; ///< The most clockwise edge that starts at the vertex.
    ipoint in, out; ///< The directions of the borders where the fan ends and starts.
    bool is_closed; ///< It goes all the way round.
    bool juts;      ///< It is open, and spans more than half a turn.
    bool changes_cost;
} vertex_fan;

static uint32_t turn_across(const search_space *space, uint32_t edge, bool through_barred) {
    return through_barred ? space->mesh->edges.items[edge].across : space_across(space, edge);
}

/// A closed fan has no first edge, so one is chosen by where it ends, which history does not change.
static uint32_t first_of_fan(const search_space *space, uint32_t edge, bool through_barred, bool *is_closed) {
    const nav_mesh *mesh = space->mesh;
    uint32_t chosen = edge;
    for (uint32_t turned = edge;;) {
        uint32_t beyond = turn_across(space, turned, through_barred);
        *is_closed = beyond != NONE;
        if (beyond == NONE) return turned;

        turned = mesh->edges.items[beyond].next;
        if (turned == edge) return chosen;
        if (point_key(edge_end(mesh, turned)) < point_key(edge_end(mesh, chosen))) chosen = turned;
    }
}

static vertex_fan describe_fan(const search_space *space, uint32_t first, bool is_closed,
                               bool through_barred) {
    const mesh_edge *edges = space->mesh->edges.items;
    ipoint at = edges[first].at;
    vertex_fan fan = {
        .first = first, .out = ipoint_sub(edge_end(space->mesh, first), at), .is_closed = is_closed};
    double first_cost = space_face_cost(space, edges[first].face);

    uint32_t edge = first;
    do {
        fan.changes_cost |= space_face_cost(space, edges[edge].face) != first_cost;
        fan.in = ipoint_sub(at, edges[edges[edge].previous].at);
        fan.juts |= !is_closed && offset_turns_right(fan.in, fan.out);
        edge = turn_across(space, edges[edge].previous, through_barred);
    } while (edge != NONE && edge != first);
    return fan;
}

static vec2 unit_direction(ipoint direction) {
    vec2 vector = ipoint_to_vec2(direction);
    return vec2_scale(vector, 1 / vec2_length(vector));
}

static pivot fan_pivot(const search_space *space, const vertex_fan *fan) {
    const mesh_edge *first = &space->mesh->edges.items[fan->first];
    return point_pivot((mesh_point){first->at, first->face}, fan->first);
}

/// Makes a pivot the corner between two walls.
static void shape_corner(const search_space *space, pivot *corner, ipoint in, ipoint out) {
    corner->is_corner = true;
    corner->is_wound = !offset_turns_right(in, out);
    corner->in = in;
    corner->out = out;
    corner->in_unit = unit_direction(in);
    corner->out_unit = unit_direction(out);
    corner->radius = space->probe.clearance;
}

static pivot corner_pivot(const search_space *space, const vertex_fan *fan) {
    pivot corner = fan_pivot(space, fan);
    shape_corner(space, &corner, fan->in, fan->out);
    return corner;
}

/// A vertex where the centre itself may bend: on a border between costs or, with no radius, at a corner.
static bool at_bare_vertex(pivot_set *set, search_space *space, uint32_t edge, uint32_t *out) {
    bool is_closed;
    uint32_t first = first_of_fan(space, edge, false, &is_closed);
    *out = find(set, first);
    if (*out != NONE) return true;

    vertex_fan fan = describe_fan(space, first, is_closed, false);
    if (!fan.juts && !fan.changes_cost) return true;

    // The corner of a barred area has no circle, so a disc's paths from it are not those from a wall's
    // corner.
    bool is_corner = space->radius == 0 && !fan.changes_cost && offset_turns_right(fan.in, fan.out);
    return add(set, space, is_corner ? corner_pivot(space, &fan) : fan_pivot(space, &fan), out);
}

/// An edge of allowed ground that starts where `edge` does, which has floor all round; or NONE.
static uint32_t allowed_edge_at(const search_space *space, uint32_t edge) {
    const mesh_edge *edges = space->mesh->edges.items;
    uint32_t turned = edge;
    do {
        if (space_allows(space, edges[turned].face)) return turned;
        turned = edges[edges[turned].across].next;
    } while (turned != edge);
    return NONE;
}

bool pivots_at_vertex(pivot_set *set, search_space *space, uint32_t edge, uint32_t *out) {
    space->work += WORK_PER_SEEN_VERTEX;
    if (space->radius == 0) return at_bare_vertex(set, space, edge, out);

    // A vertex on a wall is a pivot if it juts. Only a vertex in the open can be under a disc's centre.
    bool is_closed;
    uint32_t first = first_of_fan(space, edge, true, &is_closed);
    if (is_closed) {
        *out = NONE;
        uint32_t allowed = space->is_plain ? NONE : allowed_edge_at(space, edge);
        return allowed == NONE || at_bare_vertex(set, space, allowed, out);
    }

    *out = find(set, first);
    if (*out != NONE) return true;

    vertex_fan fan = describe_fan(space, first, false, true);
    return !offset_is_round(fan.in, fan.out, fan.juts) || add(set, space, corner_pivot(space, &fan), out);
}

/// Finds or adds the pivot for a point that moves to where the disc fits.
static bool at_moved_point(pivot_set *set, search_space *space, uint32_t key, vec3 point, uint32_t *out) {
    *out = find(set, key);
    if (*out == NONE) {
        mesh_point place;
        if (!space_place_near(space, point, space_furthest_move(space), &place)) return false;
        if (!add(set, space, point_pivot(place, key), out)) return false;
    }

    if (set->pivots.items[*out].centre.face == NONE) *out = NONE;
    return true;
}

bool pivots_at_link_end(pivot_set *set, search_space *space, uint32_t end, uint32_t *out) {
    vec3 point = link_end_position(space->mesh->level, end);
    if (!at_moved_point(set, space, link_end_key(space->mesh, end), point, out)) return false;

    if (*out != NONE) set->pivots.items[*out].link_end = end;
    return true;
}

bool pivots_round_disc(pivot_set *set, search_space *space, uint32_t disc, uint32_t which, uint32_t *out) {
    uint32_t key = disc_key(space->mesh, disc, which);
    vec3 point = {0, 0, space->discs[disc].height};
    if (find(set, key) == NONE) {
        double distance = DISC_PIVOT_RADII * space->discs[disc].radius + ROUNDING;
        vec2 offset = vec2_scale(vec2_from_angle(2 * PI * which / PIVOTS_ROUND_DISC), distance);
        ipoint at = nearest_point(vec2_add(space->discs[disc].centre, offset));
        vec2 position = from_lattice(&space->mesh->level->lattice, at);
        point.x = position.x;
        point.y = position.y;
    }
    return at_moved_point(set, space, key, point, out);
}

bool pivots_round_disc_may_be_in(const search_space *space, uint32_t disc, uint32_t face) {
    ibox box = space->mesh->faces.items[face].box;
    vec2 centre = space->discs[disc].centre;
    vec2 nearest = {clamp(centre.x, box.low.x, box.high.x), clamp(centre.y, box.low.y, box.high.y)};
    double furthest =
        DISC_PIVOT_RADII * space->discs[disc].radius + 2 * ROUNDING + space_furthest_move(space);
    return squared_distance(nearest, centre) <= furthest * furthest;
}

/// 1 if an outline runs anticlockwise on the whole, and else -1.
static int handedness_of(const ipoint_array *outline) {
    double area = 0;
    for (uint32_t i = 2; i < outline->count; i++)
        area += (double)orient(outline->items[0], outline->items[i - 1], outline->items[i]);
    return area > 0 ? 1 : -1;
}

/// Adds a pivot for each corner of an obstacle that juts, and lies in a face.
static bool add_corners_in_face(pivot_set *set, search_space *space, const obstacle *obstacle,
                                uint32_t face) {
    const ipoint_array *outline = &obstacle->outline;
    bool is_anticlockwise = handedness_of(outline) > 0;
    space->work += WORK_PER_SEEN_VERTEX * (uint64_t)outline->count;

    for (uint32_t i = 0; i < outline->count; i++) {
        // Walls have the floor on their left, so they run clockwise round an obstacle.
        ipoint at = outline->items[i];
        ipoint before = outline->items[(i + outline->count - 1) % outline->count];
        ipoint after = outline->items[(i + 1) % outline->count];
        ipoint in = ipoint_sub(at, is_anticlockwise ? after : before);
        ipoint out = ipoint_sub(is_anticlockwise ? before : after, at);
        if (cross(in, out) >= 0 || !face_holds(space->mesh, face, at)) continue;

        pivot corner = point_pivot((mesh_point){at, face}, NONE);
        shape_corner(space, &corner, in, out);
        if (!array_push(space->memory, &set->pivots, corner)) return false;
    }
    return true;
}

static bool add_breakables_in_face(pivot_set *set, search_space *space, uint32_t face) {
    const mesh_face *found = &space->mesh->faces.items[face];
    const surface *surface = &space->mesh->level->surfaces.items[found->surface];

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, space->breakables, found->box);
    for (const obstacle *obstacle; (obstacle = next_obstacle(&cursor)) != NULL;) {
        if (!obstacle_is_breakable(obstacle) || !shape_reaches_surface(&obstacle->shape, surface)) continue;
        if (!add_corners_in_face(set, space, obstacle, face)) return false;
    }
    space->work += WORK_PER_NEAR_POINT * (uint64_t)cursor.visited;
    return true;
}

bool pivots_at_breakables(pivot_set *set, search_space *space, uint32_t face, range *out) {
    uint32_t key = face_key(space->mesh, face);
    if (!fill_to(space->memory, &set->by_key, face_key(space->mesh, space->mesh->faces.count), NONE))
        return false;

    uint32_t first = find(set, key);
    if (first != NONE) {
        *out = (range){first, set->pivots.items[first].run_count};
        return true;
    }

    first = set->pivots.count;
    if (!add_breakables_in_face(set, space, face)) return false;
    *out = (range){first, set->pivots.count - first};
    if (out->count == 0) return true;

    set->pivots.items[first].key = key;
    set->pivots.items[first].run_count = out->count;
    set->by_key.items[key] = first;
    return true;
}

bool pivots_add_point(pivot_set *set, search_space *space, mesh_point point, uint32_t *out) {
    return add(set, space, point_pivot(point, NONE), out) && pivots_make_polygon(set, space, *out);
}

bool pivots_make_polygon(pivot_set *set, search_space *space, uint32_t id) {
    pivot *pivot = &set->pivots.items[id];
    if (pivot->vertices.count > 0) return true;

    vec2 offsets[MOST_ARC_POINTS] = {{0, 0}};
    uint32_t count = 1;
    if (pivot->radius > 0) {
        count = offset_arc_points(pivot->in, pivot->out, pivot->radius, offsets);
        space->work += WORK_PER_POLYGON;
    }
    if (!array_reserve(space->memory, &set->vertices, set->vertices.count + count)) return false;

    pivot->vertices = (range){set->vertices.count, count};
    for (uint32_t i = 0; i < count; i++) {
        ipoint offset = nearest_point(offsets[i]);
        ipoint at = {pivot->centre.at.x + offset.x, pivot->centre.at.y + offset.y};
        mesh_point place = {at, pivot->radius > 0 ? UNPLACED : pivot->centre.face};
        set->vertices.items[set->vertices.count++] = (pivot_vertex){place, .edge_cost = -1, .estimate = -1};
    }
    return true;
}

mesh_point pivots_place_vertex(pivot_set *set, search_space *space, uint32_t id, int vertex) {
    mesh_point *place = &pivots_polygon(set, id)[vertex].place;
    if (place->face != UNPLACED) return *place;

    tracer tracer = {.mesh = space->mesh};
    mesh_point end = set->pivots.items[id].centre;
    bool is_on_floor = mesh_trace(&tracer, &end, place->at) && space_allows(space, end.face);
    space->work += WORK_PER_TRACED_FACE * (uint64_t)tracer.faces_crossed;

    place->face = is_on_floor && space_fits(space, end) ? end.face : NONE;
    return *place;
}

double pivots_cost_round(pivot_set *set, search_space *space, uint32_t id, int from, int to) {
    pivot_vertex *vertices = pivots_polygon(set, id);
    double cost = 0;
    for (int i = imin(from, to); i < imax(from, to) && !isinf(cost); i++) {
        if (vertices[i].edge_cost < 0) {
            mesh_point a = pivots_place_vertex(set, space, id, i);
            mesh_point b = pivots_place_vertex(set, space, id, i + 1);
            vertices[i].edge_cost = a.face == NONE || b.face == NONE ? INFINITY : space_leg_cost(space, a, b);
        }
        cost += vertices[i].edge_cost;

        // That cost is for the way up the polygon. On the way down, a path enters the discs that it else
        // would leave.
        if (from > to && space->disc_count > 0 && !isinf(cost)) {
            mesh_point low = vertices[i].place;
            mesh_point high = vertices[i + 1].place;
            cost += space_leg_toll(space, high, low) - space_leg_toll(space, low, high);
        }
    }
    return cost;
}
