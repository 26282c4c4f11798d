// Floods the faces under a disc, to find the walls that it touches.
#include "mesh/disc_contact.h"

#include "mesh/walk.h"

/// A flood that needs more faces than this gives way to a search of the mesh's tree.
enum { MOST_FLOODED_FACES = 128 };
enum { WORK_PER_FLOOD = 30, WORK_PER_EDGE = 10, WORK_PER_CONTACT = 40, WORK_PER_TRACE = 300 };

/// Half of what lies between DISC_CLEARANCE and the 99% of its radius that a body is promised.
#define GRAZE_SHARE 0.0005
/// The sides of an inflated mesh are rounded twice, so they may be this much too near a wall.
#define LEAST_GRAZE (2 * ROUNDING)
/// A move that brings a wall nearer by less than this runs along the wall.
#define PARALLEL_NOISE 1e-4

/// A leg of a sweep that floods too many faces is divided by the first. One that does not lets the next grow.
#define LEG_DIVISOR 4
#define LEG_GROWTH 1.25

disc_probe disc_probe_for(const nav_mesh *mesh, double radius) {
    double scaled = lesser(radius * mesh->level->lattice.scale, 2.0 * LATTICE_REACH);
    double clearance = DISC_CLEARANCE * scaled;
    double least = clearance - greater(GRAZE_SHARE * scaled, LEAST_GRAZE);
    if (least <= 0) return (disc_probe){.mesh = mesh};
    return (disc_probe){.mesh = mesh, .clearance = clearance, .least = least};
}

disc_ray disc_ray_between(vec2 from, vec2 to) {
    double length = vec2_distance(from, to);
    vec2 direction = length > 0 ? vec2_scale(vec2_sub(to, from), 1 / length) : (vec2){1, 0};
    return (disc_ray){from, direction, length};
}

/// A lattice point as a ray sees it: x is along the ray, and y to its left.
static inline vec2 seen_from(const disc_ray *ray, ipoint point) {
    vec2 offset = vec2_sub(ipoint_to_vec2(point), ray->from);
    return (vec2){vec2_dot(ray->direction, offset), vec2_cross(ray->direction, offset)};
}

/// The squared distance between a ray of this length and the segment that it sees from `a` to `b`.
static inline double squared_gap(vec2 a, vec2 b, double length) {
    vec2 start = {0, 0};
    double least = squared_distance(nearest_on_segment(a, b, start), start);
    if (length == 0) return least;

    if ((a.y < 0) != (b.y < 0)) {
        double crossing = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
        if (crossing >= 0 && crossing <= length) return 0;
    }

    vec2 end = {length, 0};
    least = lesser(least, squared_distance(nearest_on_segment(a, b, end), end));
    least = lesser(least, squared_distance(a, (vec2){clamp(a.x, 0, length), 0}));
    return lesser(least, squared_distance(b, (vec2){clamp(b.x, 0, length), 0}));
}

static void include(disc_interval *interval, double distance) {
    interval->enter = lesser(interval->enter, distance);
    interval->leave = greater(interval->leave, distance);
}

disc_interval disc_interval_near_edge(const nav_mesh *mesh, uint32_t edge, disc_ray ray, double reach) {
    const vec2 ends[2] = {seen_from(&ray, mesh->edges.items[edge].at), seen_from(&ray, edge_end(mesh, edge))};
    vec2 along = vec2_sub(ends[1], ends[0]);
    vec2 aside = vec2_scale((vec2){-along.y, along.x}, reach / vec2_length(along));

    // The points within reach make a capsule. Its outline is two circles and two sides.
    disc_interval interval = {INFINITY, -INFINITY};
    for (int i = 0; i < 2; i++) {
        double squared_half_chord = reach * reach - ends[i].y * ends[i].y;
        if (squared_half_chord >= 0) {
            include(&interval, ends[i].x - sqrt(squared_half_chord));
            include(&interval, ends[i].x + sqrt(squared_half_chord));
        }

        vec2 side = i == 0 ? vec2_add(ends[0], aside) : vec2_sub(ends[0], aside);
        if ((side.y < 0) != (side.y + along.y < 0)) include(&interval, side.x - along.x * (side.y / along.y));
    }
    return interval;
}

/// A search for the borders within `reach` of a ray.
typedef struct border_search {
    disc_probe *probe;
    mesh_point origin;
    disc_ray ray; ///< The visitor may shorten it.
    double reach;
    disc_border_visitor *visit;
    void *user;
} border_search;

/// Whether an edge has the origin on its inner side, and comes within reach of the ray.
static inline bool is_in_reach(const border_search *search, ipoint from, ipoint to) {
    int64_t inside = orient(from, to, search->origin.at);
    if (inside < 0) return false;

    // Most edges are far from the whole ray, which the distance to their line shows at little cost.
    double furthest = search->reach + search->ray.length + 1;
    ipoint along = ipoint_sub(to, from);
    if ((double)inside * (double)inside > furthest * furthest * (double)dot(along, along)) return false;

    double gap = squared_gap(seen_from(&search->ray, from), seen_from(&search->ray, to), search->ray.length);
    return gap <= search->reach * search->reach;
}

static inline bool is_wall_or_area_border(const nav_mesh *mesh, const mesh_edge *edge) {
    if (edge->across == NONE) return true;
    if (mesh->level->areas.count == 1) return false;

    const mesh_face *faces = mesh->faces.items;
    return faces[mesh->edges.items[edge->across].face].area != faces[edge->face].area;
}

static inline bool is_listed(const uint32_t *faces, uint32_t count, uint32_t face) {
    while (count > 0 && faces[count - 1] != face) count--;
    return count > 0;
}

/// Shows the borders by a flood. Returns false if that met too many faces, and so may have missed some.
static bool flood(border_search *search) {
    const nav_mesh *mesh = search->probe->mesh;
    const mesh_edge *edges = mesh->edges.items;
    uint32_t faces[MOST_FLOODED_FACES];
    uint32_t count = 0;
    faces[count++] = search->origin.face;
    search->probe->work += WORK_PER_FLOOD;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = mesh->faces.items[faces[i]].edge;
        uint32_t next = first;
        do {
            uint32_t id = next;
            const mesh_edge *edge = &edges[id];
            next = edge->next;
            search->probe->work += WORK_PER_EDGE;
            if (!is_in_reach(search, edge->at, edges[next].at)) continue;

            if (is_wall_or_area_border(mesh, edge) && !search->visit(search->user, id)) return true;
            if (edge->across == NONE || is_listed(faces, count, edges[edge->across].face)) continue;
            if (count == MOST_FLOODED_FACES) return false;
            faces[count++] = edges[edge->across].face;
        } while (next != first);
    }
    return true;
}

/// Whether a straight line over the floor joins the origin to the point of an edge that is nearest to `near`.
static bool origin_sees(const border_search *search, uint32_t edge, vec2 near) {
    const nav_mesh *mesh = search->probe->mesh;
    uint32_t face = mesh->edges.items[edge].face;
    mesh_point target = {nearest_point_in_face(mesh, face, nearest_on_edge(mesh, edge, near)), face};
    search->probe->work += WORK_PER_TRACE;

    tracer straight = {.mesh = mesh};
    mesh_point reached = search->origin;
    return mesh_walk(&straight, &reached, ipoint_to_vec2(target.at)) && same_floor(mesh, reached, target);
}

/// Whether an edge in reach belongs to the origin's floor, and not to one above or below.
static bool is_on_own_floor(const border_search *search, uint32_t edge) {
    const nav_mesh *mesh = search->probe->mesh;
    if (!mesh->level->stacked) return true;

    double enter = disc_interval_near_edge(mesh, edge, search->ray, search->reach).enter;
    return origin_sees(search, edge, disc_ray_point(search->ray, clamp(enter, 0, search->ray.length)));
}

/// Shows the borders by a search of the mesh's tree, which needs no list of faces, however large the disc.
static void scan(border_search *search) {
    const nav_mesh *mesh = search->probe->mesh;
    const mesh_edge *edges = mesh->edges.items;
    vec2 from = search->ray.from;
    vec2 to = disc_ray_point(search->ray, search->ray.length);
    double margin = search->reach + 1;
    ibox box = {nearest_point((vec2){lesser(from.x, to.x) - margin, lesser(from.y, to.y) - margin}),
                nearest_point((vec2){greater(from.x, to.x) + margin, greater(from.y, to.y) + margin})};

    face_cursor cursor;
    faces_in_box(&cursor, mesh, box);
    for (uint32_t face = next_face(&cursor); face != NONE; face = next_face(&cursor)) {
        if (mesh->faces.items[face].kind != FACE_FLOOR) continue;

        uint32_t first = mesh->faces.items[face].edge;
        uint32_t next = first;
        do {
            uint32_t id = next;
            next = edges[id].next;
            search->probe->work += WORK_PER_EDGE;
            if (!is_wall_or_area_border(mesh, &edges[id])) continue;
            if (!is_in_reach(search, edges[id].at, edges[next].at) || !is_on_own_floor(search, id)) continue;
            if (!search->visit(search->user, id)) return;
        } while (next != first);
    }
}

void disc_visit_borders(disc_probe *probe, mesh_point origin, vec2 centre, double reach,
                        disc_border_visitor *visit, void *user) {
    ASSERT(probe->mesh->faces.items[origin.face].kind == FACE_FLOOR);
    border_search search = {probe, origin, {centre, {1, 0}, 0}, reach, visit, user};
    if (!flood(&search)) scan(&search);
}

// The room around a disc.

double disc_distance_to_any_border(const nav_mesh *mesh, mesh_point origin, vec2 centre, double reach) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t entries[MOST_FLOODED_FACES]; // The edge by which each face was entered.
    uint32_t faces[MOST_FLOODED_FACES];
    uint32_t count = 1;
    entries[0] = NONE;
    faces[0] = origin.face;
    double least_squared = reach * reach;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = mesh->faces.items[faces[i]].edge;
        uint32_t next = first;
        do {
            uint32_t id = next;
            const mesh_edge *edge = &edges[id];
            next = edge->next;
            if (id == entries[i]) continue;

            double squared = squared_distance(nearest_on_edge(mesh, id, centre), centre);
            if (squared >= least_squared) continue;

            bool is_limit = is_wall_or_area_border(mesh, edge);
            if (!is_limit && is_listed(faces, count, edges[edge->across].face)) continue;

            // Once the list is full, what lies beyond an edge is unknown, so that edge counts as a border.
            if (is_limit || count == MOST_FLOODED_FACES) {
                least_squared = squared;
            } else {
                entries[count] = edge->across;
                faces[count++] = edges[edge->across].face;
            }
        } while (next != first);
    }
    return sqrt(least_squared);
}

// Walls in the way.

typedef struct any_wall {
    const nav_mesh *mesh;
    uint32_t wall;
} any_wall;

static bool stop_at_wall(void *user, uint32_t edge) {
    any_wall *found = user;
    if (found->mesh->edges.items[edge].across == NONE) found->wall = edge;
    return found->wall == NONE;
}

uint32_t disc_wall_within(disc_probe *probe, mesh_point origin, vec2 centre, double reach) {
    any_wall found = {probe->mesh, NONE};
    if (reach > 0) disc_visit_borders(probe, origin, centre, reach, stop_at_wall, &found);
    return found.wall;
}

/// One leg of a sweep. The search's ray is cut short at each contact, so that the flood ends there too.
typedef struct sweep {
    border_search search;
    double length; ///< Of the whole leg.
    disc_contact contact;
} sweep;

/// Of two contacts at one distance, the one more squarely in the way comes first. No index decides.
static bool comes_first(disc_contact one, disc_contact other, vec2 direction) {
    if (other.wall == NONE) return true;
    if (one.distance != other.distance) return one.distance < other.distance;

    double facing = vec2_dot(one.normal, direction);
    double other_facing = vec2_dot(other.normal, direction);
    if (facing != other_facing) return facing < other_facing;
    return vec2_cross(direction, one.normal) < vec2_cross(direction, other.normal);
}

/// The unit vector from a wall to `centre`.
static vec2 normal_at(const nav_mesh *mesh, uint32_t wall, vec2 centre) {
    vec2 away = vec2_sub(centre, nearest_on_edge(mesh, wall, centre));
    if (vec2_dot(away, away) < 1) {
        ipoint along = ipoint_sub(edge_end(mesh, wall), mesh->edges.items[wall].at);
        away = (vec2){-along.y, along.x};
    }
    return vec2_scale(away, 1 / vec2_length(away));
}

static bool try_wall(void *user, uint32_t edge) {
    sweep *sweep = user;
    disc_probe *probe = sweep->search.probe;
    const nav_mesh *mesh = probe->mesh;
    if (mesh->edges.items[edge].across != NONE) return true;
    probe->work += WORK_PER_CONTACT;

    // The wall is in the way if the move brings it too near, and nearer than it is.
    disc_ray *ray = &sweep->search.ray;
    vec2 from = seen_from(ray, mesh->edges.items[edge].at);
    vec2 to = seen_from(ray, edge_end(mesh, edge));
    double nearest = sqrt(squared_gap(from, to, sweep->length));
    if (nearest >= probe->least) return true;
    double at_start = sqrt(squared_gap(from, to, 0));
    if (nearest >= at_start - PARALLEL_NOISE) return true;

    disc_contact contact = {.wall = edge};
    if (at_start > probe->clearance) {
        double enter = disc_interval_near_edge(mesh, edge, *ray, probe->clearance).enter;
        contact.distance = clamp(enter, 0, sweep->length);
    }
    contact.normal = normal_at(mesh, edge, disc_ray_point(*ray, contact.distance));

    if (comes_first(contact, sweep->contact, ray->direction)) {
        sweep->contact = contact;
        ray->length = contact.distance;
    }
    return true;
}

disc_contact disc_first_contact(disc_probe *probe, mesh_point origin, disc_ray ray) {
    ASSERT(probe->mesh->faces.items[origin.face].kind == FACE_FLOOR);
    const disc_contact clear = {.wall = NONE, .distance = ray.length};
    if (probe->clearance == 0) return clear;

    // A sweep over many faces goes in legs, each short enough for one flood.
    double longest_leg = ray.length;
    for (double done = 0;;) {
        bool is_last = longest_leg >= ray.length - done;
        disc_ray leg = {disc_ray_point(ray, done), ray.direction, is_last ? ray.length - done : longest_leg};
        sweep sweep = {{probe, origin, leg, probe->clearance + 1, try_wall, &sweep}, leg.length, clear};
        if (!flood(&sweep.search)) {
            if (sweep.search.ray.length > 2 * probe->clearance) {
                longest_leg = greater(sweep.search.ray.length / LEG_DIVISOR, probe->clearance);
                continue;
            }
            scan(&sweep.search);
        }

        if (sweep.contact.wall != NONE) {
            sweep.contact.distance += done;
            return sweep.contact;
        }
        if (is_last) return clear;

        // Only a centre that starts on a wall can be stopped here, and whoever moves it will find that out.
        done += leg.length;
        tracer straight = {.mesh = probe->mesh};
        probe->work += WORK_PER_TRACE;
        if (!mesh_walk(&straight, &origin, disc_ray_point(ray, done))) return clear;
        longest_leg *= LEG_GROWTH;
    }
}
