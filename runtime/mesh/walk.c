#include "mesh/walk.h"

#include "level/level.h"
#include "mesh/locate.h"
#include "mesh/prices.h"

enum { MOST_GRAZES = 32, MOST_SLIDES = 16, MOST_NEAR_FACES = 192 };

static double face_cost(const tracer *tracer, uint32_t face) {
    const prepared_area *area = &tracer->mesh->level->areas.items[tracer->mesh->faces.items[face].area];
    return price_of(tracer->mesh, area->name, area->cost, tracer->prices, tracer->price_count);
}

/// The other side of `e`, if the walker may cross it; else NONE.
static inline uint32_t pass(const tracer *tracer, uint32_t e) {
    const mesh_edge *edges = tracer->mesh->edges.items, *edge = &edges[e];
    const mesh_face *faces = tracer->mesh->faces.items;
    if (tracer->rule == WALK_EYE)
        return edge->twin != NONE && faces[edges[edge->twin].face].kind <= FACE_PIT ? edge->twin : NONE;
    if (tracer->rule == WALK_FLOOR || edge->across == NONE || tracer->mesh->level->areas.count == 1)
        return edge->across;
    uint32_t beyond = edges[edge->across].face;
    if (faces[beyond].area == faces[edge->face].area) return edge->across;
    double here = face_cost(tracer, edge->face), there = face_cost(tracer, beyond);
    return here == there || (tracer->rule == WALK_ALLOWED && !isinf(there)) ? edge->across : NONE;
}

static bool opens_toward(const nav_mesh *mesh, uint32_t e, ipoint along) {
    const mesh_edge *edges = mesh->edges.items;
    return cross(ipoint_sub(edge_end(mesh, e), edges[e].at), along) >= 0 &&
           cross(ipoint_sub(edges[e].at, edges[edges[e].previous].at), along) >= 0;
}

/// Turns about the start of `first` to the face in which the line goes on. Returns that face's edge from the
/// same corner, or NONE.
static uint32_t round_corner(tracer *tracer, uint32_t first, ipoint along) {
    const mesh_edge *edges = tracer->mesh->edges.items;
    tracer->walls[0] = tracer->walls[1] = NONE;
    for (uint32_t e = first; tracer->walls[0] == NONE;) {
        uint32_t turned = pass(tracer, edges[e].previous);
        if (turned == NONE) tracer->walls[0] = edges[e].previous;
        if (turned == NONE || turned == first) break;
        if (opens_toward(tracer->mesh, turned, along)) return turned;
        e = turned;
    }
    for (uint32_t e = first;;) {
        uint32_t beyond = pass(tracer, e);
        if (beyond == NONE) tracer->walls[1] = e;
        if (beyond == NONE || edges[beyond].next == first) return NONE;
        e = edges[beyond].next;
        if (opens_toward(tracer->mesh, e, along)) return e;
    }
}

/// Where a line leaves a face: through the middle of `edge`, or at the corner where that starts.
typedef struct way_out {
    uint32_t edge;
    bool at_corner;
    bool grazes;           ///< An edge lies along the line.
    int64_t before, after; ///< How far to the left the ends of `edge` are; or how far along the corner is.
} way_out;

static inline way_out leave_face(const mesh_edge *edges, uint32_t first, ipoint from, ipoint along) {
    way_out out = {NONE, true, false, INT64_MIN, 0};
    uint32_t e = first;
    int64_t side = cross(along, ipoint_sub(edges[e].at, from));
    do {
        uint32_t next = edges[e].next;
        int64_t next_side = cross(along, ipoint_sub(edges[next].at, from));
        if (side < 0 && next_side > 0) return (way_out){e, false, false, side, next_side};
        if (side == 0) {
            int64_t reach = dot(along, ipoint_sub(edges[e].at, from));
            out.grazes |= next_side == 0;
            if (reach > out.before) out.edge = e;
            if (reach > out.before) out.before = reach;
        }
        side = next_side;
        e = next;
    } while (e != first);
    return out;
}

static vec2 exit_point(const nav_mesh *mesh, way_out out) {
    vec2 a = ipoint_to_vec2(mesh->edges.items[out.edge].at), b = ipoint_to_vec2(edge_end(mesh, out.edge));
    if (out.at_corner) return a;
    return vec2_add(a, vec2_scale(vec2_sub(b, a), (double)out.before / (double)(out.before - out.after)));
}

/// What is saved, from `from` to `to` along the border of a face, where the ground beyond is cheaper.
static double saving_along(const tracer *tracer, uint32_t face, vec2 from, vec2 to, ipoint start,
                           ipoint along) {
    const nav_mesh *mesh = tracer->mesh;
    const mesh_edge *edges = mesh->edges.items;
    double saving = 0, cost = lesser(face_cost(tracer, face), MOST_AREA_COST);
    uint32_t first = mesh->faces.items[face].edge, e = first;
    do {
        ipoint a = edges[e].at, b = edge_end(mesh, e);
        if (edges[e].across != NONE && cross(along, ipoint_sub(a, start)) == 0 &&
            cross(along, ipoint_sub(b, start)) == 0)
            saving += greater(cost - face_cost(tracer, edges[edges[e].across].face), 0) *
                      vec2_distance(nearest_on_segment(from, to, ipoint_to_vec2(a)),
                                    nearest_on_segment(from, to, ipoint_to_vec2(b)));
        e = edges[e].next;
    } while (e != first);
    return saving;
}

bool mesh_trace(tracer *tracer, mesh_point *where, ipoint to) {
    const nav_mesh *mesh = tracer->mesh;
    const mesh_edge *edges = mesh->edges.items;
    ipoint from = where->at, along = ipoint_sub(to, from);
    vec2 last = ipoint_to_vec2(from);
    tracer->cost = 0;
    tracer->walls[0] = tracer->walls[1] = NONE;
    if (same_point(from, to)) return true;
    for (uint32_t e = mesh->faces.items[where->face].edge;;) {
        way_out out = leave_face(edges, e, from, along);
        if (out.edge == NONE) return false;
        bool arrived = out.at_corner ? out.before >= dot(along, along)
                                     : orient(edges[out.edge].at, edge_end(mesh, out.edge), to) >= 0;
        if (tracer->sums_cost) {
            vec2 end = arrived ? ipoint_to_vec2(to) : exit_point(mesh, out);
            double cost = lesser(face_cost(tracer, edges[e].face), MOST_AREA_COST) * vec2_distance(last, end);
            if (out.grazes) cost -= saving_along(tracer, edges[e].face, last, end, from, along);
            tracer->cost += greater(cost, 0);
            last = end;
        }
        if (arrived) {
            *where = (mesh_point){to, edges[e].face};
            return true;
        }
        e = out.at_corner ? round_corner(tracer, out.edge, along) : pass(tracer, out.edge);
        if (e != NONE) continue;
        if (!out.at_corner) tracer->walls[0] = out.edge;
        if (!out.at_corner) tracer->walls[1] = NONE;
        where->face = edges[out.edge].face;
        where->at = nearest_point_in_face(mesh, where->face, exit_point(mesh, out));
        return false;
    }
}

bool mesh_trace_between(tracer *tracer, mesh_point from, mesh_point to) {
    mesh_point end = from;
    if (!mesh_trace(tracer, &end, to.at)) return false;
    if (end.face == to.face) return true;
    struct tracer back = *tracer;
    return same_floor(tracer->mesh, end, to) && mesh_trace(&back, &to, from.at);
}

/// The lattice point for a target, brought nearer along the same line if it is far outside the level.
static ipoint aim(ipoint from, vec2 to) {
    vec2 along = vec2_sub(to, ipoint_to_vec2(from));
    double far = greater(fabs(along.x), fabs(along.y)) / (1.25 * LATTICE_REACH);
    return nearest_point(far > 1 && isfinite(far) ? vec2_add(ipoint_to_vec2(from), vec2_scale(along, 1 / far))
                                                  : to);
}

/// Moves along a wall that stopped the walker, to its nearest point to `to`. True if that is a corner, from
/// which the way may be open again.
static bool follow_wall(const tracer *tracer, mesh_point *where, vec2 to) {
    const nav_mesh *mesh = tracer->mesh;
    double least = squared_distance(ipoint_to_vec2(where->at), to);
    bool at_corner = false;
    for (int i = 0; i < 2; i++) {
        if (tracer->walls[i] == NONE) continue;
        const mesh_edge *wall = &mesh->edges.items[tracer->walls[i]];
        vec2 a = ipoint_to_vec2(wall->at), b = ipoint_to_vec2(edge_end(mesh, tracer->walls[i])),
             near = nearest_on_segment(a, b, to);
        if (squared_distance(near, to) >= least) continue;
        least = squared_distance(near, to);
        at_corner = squared_distance(near, a) == 0 || squared_distance(near, b) == 0;
        *where = (mesh_point){nearest_point_in_face(mesh, wall->face, near), wall->face};
    }
    return at_corner;
}

static bool is_near(vec2 at, vec2 from, vec2 to) {
    return squared_distance(at, nearest_on_segment(from, to, at)) <= ROUNDING * ROUNDING;
}

/// Moves to an end of a wall that stopped the walker, if that is as good as on the line. False if neither is.
static bool graze_wall(const tracer *tracer, mesh_point *where, ipoint from, ipoint target) {
    const mesh_edge *edges = tracer->mesh->edges.items;
    ipoint stop = where->at;
    double least = ipoint_distance(stop, target) + ROUNDING;
    bool moved = false, was_at_corner = tracer->walls[1] != NONE;
    for (int i = 0; i < 4; i++) {
        uint32_t wall = tracer->walls[i / 2];
        if (wall == NONE) continue;
        ipoint end = i % 2 ? edge_end(tracer->mesh, wall) : edges[wall].at;
        if (ipoint_distance(end, target) >= least || (was_at_corner && same_point(end, stop)) ||
            !is_near(ipoint_to_vec2(end), ipoint_to_vec2(from), ipoint_to_vec2(target)))
            continue;
        least = ipoint_distance(end, target);
        *where = (mesh_point){end, edges[wall].face};
        moved = true;
    }
    return moved;
}

bool mesh_walk(tracer *tracer, mesh_point *where, vec2 to) {
    ipoint from = where->at, target = aim(from, to);
    for (int i = 0; i < MOST_GRAZES; i++) {
        if (mesh_trace(tracer, where, target)) return true;
        mesh_point along_wall = *where;
        follow_wall(tracer, &along_wall, ipoint_to_vec2(target));
        if (ipoint_distance(along_wall.at, target) <= ROUNDING) {
            *where = along_wall;
            return true;
        }
        if (!graze_wall(tracer, where, from, target)) break;
    }
    return false;
}

static void slide(tracer *tracer, mesh_point *where, vec2 to) {
    ipoint target = aim(where->at, to);
    for (int i = 0; i < MOST_SLIDES; i++)
        if (mesh_trace(tracer, where, target) || !follow_wall(tracer, where, ipoint_to_vec2(target))) return;
}

static inline bool move_spot(tracer *tracer, nav_spot *spot, vec2 to, bool slides) {
    const nav_mesh *mesh = tracer->mesh;
    vec2 target = to_lattice(&mesh->level->lattice, to);
    mesh_point where = {nearest_point(target), spot->face};
    if (where.face < mesh->faces.count && mesh->faces.items[where.face].kind == FACE_FLOOR &&
        face_holds(mesh, where.face, where.at)) {
        spot->at = (vec3){to.x, to.y, face_height(mesh, where.face, target)};
        return true;
    }
    if (!mesh_point_of_spot(mesh, *spot, &where)) return false;
    bool arrived = !slides && mesh_walk(tracer, &where, target);
    if (slides) slide(tracer, &where, target);
    *spot = spot_of(mesh, where, to);
    return arrived;
}

bool nav_walk(const nav_mesh *mesh, nav_spot *spot, vec2 to) {
    return move_spot(&(tracer){.mesh = mesh}, spot, to, false);
}

bool nav_walk_even(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count) {
    return move_spot(&(tracer){.mesh = mesh, .rule = WALK_EVEN, .prices = prices, .price_count = count}, spot,
                     to, false);
}

void nav_slide(const nav_mesh *mesh, nav_spot *spot, vec2 to) {
    move_spot(&(tracer){.mesh = mesh}, spot, to, true);
}

void nav_slide_priced(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices,
                      uint32_t count) {
    move_spot(&(tracer){.mesh = mesh, .rule = WALK_ALLOWED, .prices = prices, .price_count = count}, spot, to,
              true);
}

typedef struct wall_list {
    nav_wall *walls; ///< In lattice units, until the end.
    uint32_t count, most;
    vec2 at;
} wall_list;

static bool comes_before(const wall_list *list, nav_wall a, double distance, nav_wall b) {
    double other = squared_distance(nearest_on_segment(b.from, b.to, list->at), list->at);
    if (distance != other) return distance < other;
    return a.from.x != b.from.x ? a.from.x < b.from.x : a.from.y < b.from.y;
}

static void list_wall(wall_list *list, nav_wall wall, double distance) {
    uint32_t at = list->count;
    if (list->count < list->most) list->count++;
    for (; at > 0 && comes_before(list, wall, distance, list->walls[at - 1]); at--)
        if (at < list->most) list->walls[at] = list->walls[at - 1];
    if (at < list->most) list->walls[at] = wall;
}

/// The squared distance to a wall; or infinity, if a cheap test shows that it is above `limit`.
static inline double distance_within(nav_wall wall, vec2 at, double limit) {
    vec2 along = vec2_sub(wall.to, wall.from);
    double off = vec2_cross(along, vec2_sub(at, wall.from));
    if (off * off > limit * vec2_dot(along, along)) return INFINITY;
    return squared_distance(nearest_on_segment(wall.from, wall.to, at), at);
}

uint32_t nav_walls_near_priced(const nav_mesh *mesh, nav_spot spot, double reach, const nav_price *prices,
                               uint32_t price_count, nav_wall *out, uint32_t most) {
    const tracer tracer = {.mesh = mesh, .rule = WALK_ALLOWED, .prices = prices, .price_count = price_count};
    const lattice *lattice = &mesh->level->lattice;
    const mesh_edge *edges = mesh->edges.items;
    mesh_point where;
    if (!mesh_point_of_spot(mesh, spot, &where)) return 0;
    wall_list list = {out, 0, most, ipoint_to_vec2(where.at)};
    double limit = reach * lattice->scale * reach * lattice->scale;
    uint32_t faces[MOST_NEAR_FACES], count = 1;
    faces[0] = where.face;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = mesh->faces.items[faces[i]].edge, e = first;
        do {
            nav_wall side = {ipoint_to_vec2(edges[e].at), ipoint_to_vec2(edge_end(mesh, e))};
            double distance = distance_within(side, list.at, limit);
            uint32_t beyond = distance <= limit ? pass(&tracer, e) : NONE, known = 0;
            if (distance <= limit && beyond == NONE) list_wall(&list, side, distance);
            while (beyond != NONE && known < count && faces[known] != edges[beyond].face) known++;
            if (known == count && count < MOST_NEAR_FACES) faces[count++] = edges[beyond].face;
            e = edges[e].next;
        } while (e != first);
    }
    for (uint32_t i = 0; i < list.count; i++)
        out[i] = (nav_wall){from_lattice(lattice, nearest_point(out[i].from)),
                            from_lattice(lattice, nearest_point(out[i].to))};
    return list.count;
}
