// A best-first search for the places where a disc fits. The mesh's tree yields faces, and a face yields
// spans: its walls moved inward by the clearance, and the sides of the polygons round its corners. The
// nearest point of a span is tried. A wall that is too near it cuts what it covers out of the span, and the
// rest goes back on the heap.
#include "mesh/disc_places.h"

#include "mesh/offset.h"
#include "mesh/walk.h"

enum { WORK_TO_LOCATE = 400, WORK_PER_STEP = 60, WORK_PER_PUSH = 30, WORK_PER_TRACE = 200 };

/// How much further from their walls than the clearance spans lie, and how much further than the clearance
/// they are cut, in lattice units. A span's own walls must not cut it, and a cut end must fit once rounded.
#define SPAN_MARGIN 2.0
#define CUT_MARGIN 1.0
/// A point further away than this, in lattice units, is brought nearer, so that distances keep their digits.
#define FURTHEST_TARGET 0x1p42
/// A height is clamped to this, so that squared distances stay finite.
#define GREATEST_HEIGHT 1e15

/// A cut that takes fewer lattice units than this out of a span is a nibble. The first few are taken as they
/// are.
enum { LONGEST_NIBBLE = 64, FREE_NIBBLES = 8 };

typedef enum candidate_kind {
    CANDIDATE_NODE,
    CANDIDATE_FACE,
    CANDIDATE_CORNER,      ///< The corner at the end of a wall.
    CANDIDATE_WALL_SPAN,   ///< A span beside a wall.
    CANDIDATE_CORNER_SPAN, ///< A span round the corner at the end of a wall.
    CANDIDATE_BORDER_SPAN, ///< A span on an edge that has a refused face beyond it.
    CANDIDATE_PLACE        ///< A place that fits, at `span.from`.
} candidate_kind;

struct disc_candidate {
    double distance; ///< No place that comes of it is nearer. It is in lattice units.
    candidate_kind kind;
    uint32_t index; ///< A node; a face, for a face or a place; or else an edge.
    disc_ray span;
    int nibbles; ///< Of the cuts that have made this span.
};

// The heap. Candidates are pushed in an order that history does not change, so ties need no rule.

static bool push(disc_places *places, disc_candidate candidate) {
    if (!array_push(places->memory, &places->heap, candidate)) return false;
    places->probe.work += WORK_PER_PUSH;

    disc_candidate *heap = places->heap.items;
    uint32_t hole = places->heap.count - 1;
    for (; hole > 0 && heap[(hole - 1) / 2].distance > candidate.distance; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = candidate;
    return true;
}

static disc_candidate pop(disc_places *places) {
    ASSERT(places->heap.count > 0);
    disc_candidate *heap = places->heap.items;
    disc_candidate nearest = heap[0];
    uint32_t count = --places->heap.count;

    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && heap[child + 1].distance < heap[child].distance) child++;
        if (heap[child].distance >= heap[count].distance) break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = heap[count];
    return nearest;
}

// Making candidates. Each function returns false if memory runs out.

static bool is_allowed(const disc_places *places, uint32_t face) {
    return !places->filter.allows || places->filter.allows(places->filter.user, face);
}

/// How far from its wall a span lies.
static double span_offset(const disc_places *places) {
    return places->probe.clearance > 0 ? places->probe.clearance + SPAN_MARGIN : 0;
}

/// Pushes something whose walls lie in `box`.
static bool push_box(disc_places *places, candidate_kind kind, uint32_t index, ibox box) {
    vec2 target = places->target;
    vec2 nearest = {clamp(target.x, box.low.x, box.high.x), clamp(target.y, box.low.y, box.high.y)};
    double distance = vec2_distance(nearest, target) - span_offset(places) / DISC_CLEARANCE - ROUNDING;
    return push(places, (disc_candidate){.distance = distance, .kind = kind, .index = index});
}

static bool push_node(disc_places *places, uint32_t id) {
    const mesh_node *node = &places->probe.mesh->nodes.items[id];
    return node->floor_area == 0 || push_box(places, CANDIDATE_NODE, id, node->box);
}

/// How far along a span its point nearest to the target is.
static double nearest_along(const disc_places *places, disc_ray span) {
    return clamp(vec2_dot(vec2_sub(places->target, span.from), span.direction), 0, span.length);
}

/// Narrows `part` to where `start + slope * distance` is from `low` to `high`.
static void clip(disc_interval *part, double start, double slope, double low, double high) {
    if (slope == 0) {
        if (start < low || start > high) part->leave = -INFINITY;
        return;
    }
    part->enter = greater(part->enter, ((slope > 0 ? low : high) - start) / slope);
    part->leave = lesser(part->leave, ((slope > 0 ? high : low) - start) / slope);
}

/// Pushes a part of a span, less what is too near the sides of the level's box.
static bool push_part(disc_places *places, disc_candidate candidate, disc_interval part) {
    disc_ray span = candidate.span;
    ibox box = places->probe.mesh->level->box;
    double inset = places->probe.clearance - ROUNDING;
    clip(&part, span.from.x, span.direction.x, box.low.x + inset, box.high.x - inset);
    clip(&part, span.from.y, span.direction.y, box.low.y + inset, box.high.y - inset);
    if (part.enter > part.leave) return true;

    span = (disc_ray){disc_ray_point(span, part.enter), span.direction, part.leave - part.enter};
    candidate.span = span;
    candidate.distance = vec2_distance(disc_ray_point(span, nearest_along(places, span)), places->target);
    return push(places, candidate);
}

static bool push_span(disc_places *places, candidate_kind kind, uint32_t edge, vec2 from, vec2 to) {
    disc_candidate candidate = {.kind = kind, .index = edge, .span = disc_ray_between(from, to)};
    return push_part(places, candidate, (disc_interval){0, candidate.span.length});
}

/// The distance to a place, in which a difference of height counts as far as it exceeds a step.
static double distance_to(const disc_places *places, mesh_point where) {
    const prepared_level *level = places->probe.mesh->level;
    vec2 at = ipoint_to_vec2(where.at);
    double beyond_step = 0;
    if (!is_ground(places->height)) {
        double rise = fabs(face_height(places->probe.mesh, where.face, at) - places->height);
        beyond_step = greater(rise - level->climb, 0) * level->lattice.scale;
    }
    return sqrt(squared_distance(at, places->target) + beyond_step * beyond_step);
}

static bool push_place(disc_places *places, mesh_point where) {
    disc_ray at = {.from = ipoint_to_vec2(where.at)};
    return push(places, (disc_candidate){distance_to(places, where), CANDIDATE_PLACE, where.face, at, 0});
}

// Opening candidates.

static bool open_node(disc_places *places, uint32_t id) {
    const nav_mesh *mesh = places->probe.mesh;
    const mesh_node *node = &mesh->nodes.items[id];
    if (!mesh_node_is_leaf(node)) return push_node(places, node->low) && push_node(places, node->high);

    for (uint32_t face = node->faces; face != NONE; face = mesh->faces.items[face].next) {
        if (mesh->faces.items[face].kind != FACE_FLOOR) continue;
        if (!push_box(places, CANDIDATE_FACE, face, mesh->faces.items[face].box)) return false;
    }
    return true;
}

/// Whether the disc may stand at the point itself, which rounds to `where`.
static bool fits_at_target(disc_places *places, mesh_point where) {
    return is_allowed(places, where.face) &&
           disc_wall_within(&places->probe, where, places->target, places->probe.least) == NONE;
}

/// Pushes the point itself, if this face holds it on a floor that has not been given yet.
static bool open_inside(disc_places *places, uint32_t face) {
    const nav_mesh *mesh = places->probe.mesh;
    mesh_point where = {nearest_point(places->target), face};
    if (!box_holds(mesh->faces.items[face].box, where.at) || !face_holds(mesh, face, where.at)) return true;

    // A point with no radius may be on both sides of a wall with no thickness.
    uint32_t first = places->first.face;
    bool is_given = first == face;
    if (first != NONE && places->probe.clearance > 0) is_given = same_floor(mesh, places->first, where);
    return is_given || !fits_at_target(places, where) || push_place(places, where);
}

/// The unit vector at a right angle to the left of `along`. For an edge, it points into the face.
static vec2 left_normal(ipoint along) {
    return vec2_scale((vec2){-along.y, along.x}, 1 / vec2_length(ipoint_to_vec2(along)));
}

static bool open_edge(disc_places *places, uint32_t id) {
    const nav_mesh *mesh = places->probe.mesh;
    const mesh_edge *edge = &mesh->edges.items[id];
    ipoint end = edge_end(mesh, id);
    vec2 from = ipoint_to_vec2(edge->at);
    vec2 to = ipoint_to_vec2(end);

    bool has_radius = places->probe.clearance > 0;
    if (edge->across == NONE && has_radius) {
        vec2 offset = vec2_scale(left_normal(ipoint_sub(end, edge->at)), span_offset(places));
        return push_span(places, CANDIDATE_WALL_SPAN, id, vec2_add(from, offset), vec2_add(to, offset)) &&
               push_box(places, CANDIDATE_CORNER, id, (ibox){end, end});
    }

    bool is_boundary = edge->across == NONE || !is_allowed(places, mesh->edges.items[edge->across].face);
    if (!is_boundary || !is_allowed(places, edge->face)) return true;
    return push_span(places, CANDIDATE_BORDER_SPAN, id, from, to);
}

static bool open_face(disc_places *places, uint32_t face) {
    const nav_mesh *mesh = places->probe.mesh;
    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        if (!open_edge(places, edge)) return false;
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return open_inside(places, face);
}

/// Turns about the end of a wall to the next wall, and gives the way that one runs. Sets `is_reflex` if more
/// than half a turn of floor lies between them.
static ipoint next_wall_direction(const nav_mesh *mesh, uint32_t wall, bool *is_reflex) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint corner = edge_end(mesh, wall);
    ipoint in = ipoint_sub(corner, edges[wall].at);

    *is_reflex = false;
    for (uint32_t edge = edges[wall].next;; edge = edges[edges[edge].across].next) {
        ipoint out = ipoint_sub(edge_end(mesh, edge), corner);
        *is_reflex |= offset_turns_right(in, out);
        if (edges[edge].across == NONE) return out;
    }
}

/// Pushes the sides of the polygon round the end of a wall. The first and last continue the walls' spans.
static bool open_corner(disc_places *places, uint32_t wall) {
    const nav_mesh *mesh = places->probe.mesh;
    ipoint corner = edge_end(mesh, wall);
    ipoint in = ipoint_sub(corner, mesh->edges.items[wall].at);
    bool is_reflex;
    ipoint out = next_wall_direction(mesh, wall, &is_reflex);
    if (!is_reflex) return true;

    vec2 offsets[MOST_ARC_POINTS + 2];
    double offset = span_offset(places);
    offsets[0] = vec2_scale(left_normal(in), offset);
    uint32_t count = 1 + offset_arc_points(in, out, offset, offsets + 1);
    offsets[count] = vec2_scale(left_normal(out), offset);

    for (uint32_t i = 0; i < count; i++) {
        vec2 from = vec2_add(ipoint_to_vec2(corner), offsets[i]);
        vec2 to = vec2_add(ipoint_to_vec2(corner), offsets[i + 1]);
        if (!push_span(places, CANDIDATE_CORNER_SPAN, wall, from, to)) return false;
    }
    return true;
}

/// Finds the floor under a point of a span, by going there from the span's own edge. Returns a wall that is
/// on the way or too near the point, or NONE if the disc fits.
static uint32_t try_point(disc_places *places, const disc_candidate *candidate, vec2 point, mesh_point *out) {
    const nav_mesh *mesh = places->probe.mesh;
    uint32_t edge = candidate->index;
    places->probe.work += WORK_PER_TRACE;

    out->face = mesh->edges.items[edge].face;
    if (candidate->kind == CANDIDATE_CORNER_SPAN)
        out->at = edge_end(mesh, edge);
    else
        out->at = nearest_point_in_face(mesh, out->face, nearest_on_edge(mesh, edge, point));

    tracer straight = {.mesh = mesh};
    if (candidate->kind != CANDIDATE_BORDER_SPAN && !mesh_trace(&straight, out, nearest_point(point)))
        return straight.walls[0] != NONE ? straight.walls[0] : edge;
    return disc_wall_within(&places->probe, *out, ipoint_to_vec2(out->at), places->probe.clearance);
}

/// The part of a span that a wall covers. That wall was found to be in the way `along` the span.
static disc_interval covered_part(const disc_places *places, disc_ray span, uint32_t wall, double along) {
    // A wall that only just stopped the way to the point needs the wider margin. If rounding hides even that
    // from the span, all of the span is given up, so that the search always gets on.
    const double margins[] = {CUT_MARGIN, SPAN_MARGIN + ROUNDING};
    for (size_t i = 0; i < COUNT_OF(margins); i++) {
        double reach = places->probe.clearance + margins[i];
        disc_interval part = disc_interval_near_edge(places->probe.mesh, wall, span, reach);
        if (part.enter <= along && along <= part.leave)
            return (disc_interval){lesser(part.enter, along - 1), greater(part.leave, along + 1)};
    }
    return (disc_interval){-INFINITY, INFINITY};
}

/// The part of a span that is free on both sides of `where`, which is `along` it, with what the wall at each
/// end of that part covers.
static disc_interval free_part(disc_places *places, disc_ray span, mesh_point where, double along) {
    disc_interval part = {-INFINITY, INFINITY};
    vec2 point = disc_ray_point(span, along);

    if (along > 0) {
        disc_ray back = {point, vec2_scale(span.direction, -1), along};
        disc_contact contact = disc_first_contact(&places->probe, where, back);
        if (contact.wall != NONE)
            part.enter = covered_part(places, span, contact.wall, along - contact.distance).enter;
    }

    if (along < span.length) {
        disc_ray onward = {point, span.direction, span.length - along};
        disc_contact contact = disc_first_contact(&places->probe, where, onward);
        if (contact.wall != NONE)
            part.leave = covered_part(places, span, contact.wall, along + contact.distance).leave;
    }
    return part;
}

/// Beside a sliver of a face, rounding can have each cut take only a unit or two. So after a few such
/// nibbles, each further one takes twice as much as the last.
static disc_interval hasten_nibble(disc_candidate *candidate, disc_interval cut, double along) {
    double length = lesser(cut.leave, candidate->span.length) - greater(cut.enter, 0);
    if (length >= LONGEST_NIBBLE || ++candidate->nibbles <= FREE_NIBBLES) return cut;

    double least = ldexp(LONGEST_NIBBLE, candidate->nibbles - FREE_NIBBLES);
    return (disc_interval){lesser(cut.enter, along - least), greater(cut.leave, along + least)};
}

static bool open_span(disc_places *places, disc_candidate candidate) {
    disc_ray span = candidate.span;
    double along = nearest_along(places, span);
    mesh_point where;
    uint32_t wall = try_point(places, &candidate, disc_ray_point(span, along), &where);

    // Where a free piece passes from a refused face to an allowed one, it meets the span of their border,
    // which gives a place at least as near. So a piece whose nearest point is refused gives none.
    if (wall == NONE && is_allowed(places, where.face) && !push_place(places, where)) return false;

    disc_interval done =
        wall == NONE ? free_part(places, span, where, along) : covered_part(places, span, wall, along);
    done = hasten_nibble(&candidate, done, along);
    return push_part(places, candidate, (disc_interval){0, done.enter}) &&
           push_part(places, candidate, (disc_interval){done.leave, span.length});
}

static bool open_candidate(disc_places *places, disc_candidate candidate) {
    switch (candidate.kind) {
    case CANDIDATE_NODE: return open_node(places, candidate.index);
    case CANDIDATE_FACE: return open_face(places, candidate.index);
    case CANDIDATE_CORNER: return open_corner(places, candidate.index);
    default: return open_span(places, candidate);
    }
}

// The search.

void disc_places_begin(disc_places *places, const skulk_allocator *memory, const nav_mesh *mesh,
                       double radius, vec3 point, const face_filter *filter) {
    const double most = 1e100;
    vec2 target = to_lattice(&mesh->level->lattice, plan(point));
    target = (vec2){clamp(target.x, -most, most), clamp(target.y, -most, most)};
    double overshoot = greater(fabs(target.x), fabs(target.y)) / FURTHEST_TARGET;

    *places = (disc_places){
        .memory = memory,
        .probe = disc_probe_for(mesh, radius),
        .filter = filter ? *filter : (face_filter){0},
        .point = point,
        .target = overshoot > 1 ? vec2_scale(target, 1 / overshoot) : target,
        .height = mesh->level->stacked ? lesser(point.z, GREATEST_HEIGHT) : SKULK_GROUND,
        .first = {.face = NONE},
        .furthest = INFINITY,
    };
}

void disc_places_restart(disc_places *places, const skulk_allocator *memory, const nav_mesh *mesh,
                         double radius, vec3 point, const face_filter *filter) {
    disc_places old = *places;
    disc_places_begin(places, memory, mesh, radius, point, filter);
    places->heap.items = old.heap.items;
    places->heap.capacity = old.heap.capacity;
}

static disc_places_result give(const disc_places *places, mesh_point where, disc_place *out) {
    const nav_mesh *mesh = places->probe.mesh;
    double distance = distance_to(places, where) / mesh->level->lattice.scale;
    *out = (disc_place){where, spot_of(mesh, where, plan(places->point)), distance};
    return DISC_PLACE_FOUND;
}

/// The first step, which is the only one in the usual case: the disc fits at the point itself.
static disc_places_result locate(disc_places *places, disc_place *out) {
    const nav_mesh *mesh = places->probe.mesh;
    places->probe.work += WORK_TO_LOCATE;
    places->stage = PLACES_SEARCHING;

    ibox box = mesh->level->box;
    double narrowest = lesser((double)box.high.x - box.low.x, (double)box.high.y - box.low.y);
    mesh_point where;
    if (2 * places->probe.least > narrowest || !mesh_locate(mesh, places->point, NULL, &where))
        return DISC_PLACES_DONE;
    places->stage = PLACES_LOCATED;

    // The lowest floor here may be too near a wall for this radius. It is still the floor that was meant.
    if (mesh->level->stacked && is_ground(places->height))
        places->height = mesh_point_position(mesh, where).z;

    bool is_target = same_point(where.at, nearest_point(places->target));
    if (!is_target || !fits_at_target(places, where)) return DISC_PLACES_PENDING;
    places->first = where;
    return give(places, where, out);
}

static disc_places_result step(disc_places *places, disc_place *out) {
    if (places->stage == PLACES_NEW) return locate(places, out);

    if (places->stage == PLACES_LOCATED) {
        places->stage = PLACES_SEARCHING;
        if (!push_node(places, MESH_ROOT)) return DISC_PLACES_NO_MEMORY;
    }
    double furthest = places->furthest * places->probe.mesh->level->lattice.scale;
    if (places->heap.count == 0 || places->heap.items[0].distance > furthest) return DISC_PLACES_DONE;

    disc_candidate candidate = pop(places);
    if (candidate.kind == CANDIDATE_PLACE)
        return give(places, (mesh_point){nearest_point(candidate.span.from), candidate.index}, out);
    return open_candidate(places, candidate) ? DISC_PLACES_PENDING : DISC_PLACES_NO_MEMORY;
}

disc_places_result disc_places_next(disc_places *places, disc_place *out, uint64_t *work) {
    places->probe.work = WORK_PER_STEP;
    disc_places_result result = step(places, out);
    *work += places->probe.work;
    return result;
}

void disc_places_end(disc_places *places) { array_free(places->memory, &places->heap); }

disc_places_result disc_nearest_place(const skulk_allocator *memory, const nav_mesh *mesh, double radius,
                                      vec3 point, const face_filter *filter, nav_spot *out) {
    disc_places places;
    disc_places_begin(&places, memory, mesh, radius, point, filter);

    disc_place place;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = step(&places, &place);
    disc_places_end(&places);

    if (result == DISC_PLACE_FOUND) *out = place.spot;
    return result;
}
