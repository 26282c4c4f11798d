// Moves a disc over the mesh of radius 0. A sweep finds how far the walls let it go, and the walks of walk.c
// then carry its centre there.
#include "mesh/disc.h"

#include "mesh/disc_contact.h"
#include "mesh/prices.h"

/// A slide has at most so many legs, and ends after so many in a row that get nowhere.
enum { MOST_SLIDE_LEGS = 12, MOST_IDLE_LEGS = 3 };

/// A leg that gains less than this, in lattice units, has got nowhere.
#define LEAST_GAIN 0.01
/// The slope at which a sliding disc that has sunk into its clearance comes out again.
#define RECOVERY_SLOPE 0.001
/// A slide round a corner is over when what is left of it is less than this share of the clearance.
#define SHORT_SLIDE 0.25
/// Half the length of the tangent that stands for a corner, as a share of the clearance.
#define HALF_TANGENT 0.25

/// As from_lattice, for a position between lattice points.
static vec2 to_level(const lattice *lattice, vec2 point) {
    return (vec2){(point.x + lattice->origin.x) / lattice->scale,
                  (point.y + lattice->origin.y) / lattice->scale};
}

/// Finds the place of a spot, and its exact centre in lattice units. A spot that is off the floor is moved on
/// to it. False only if the mesh is empty.
static bool locate_centre(const nav_mesh *mesh, nav_spot *spot, mesh_point *origin, vec2 *centre) {
    if (!mesh_point_of_spot(mesh, *spot, origin)) return false;

    *centre = to_lattice(&mesh->level->lattice, plan(spot->at));
    if (!same_point(nearest_point(*centre), origin->at)) {
        *spot = spot_of(mesh, *origin, plan(spot->at));
        *centre = ipoint_to_vec2(origin->at);
    }
    spot->face = origin->face;
    return true;
}

/// The ray from `centre` toward a point of the level. It is no longer than any level is wide.
static disc_ray ray_toward(const nav_mesh *mesh, vec2 centre, vec2 to) {
    const double most = 1e100;
    vec2 target = to_lattice(&mesh->level->lattice, to);
    disc_ray ray =
        disc_ray_between(centre, (vec2){clamp(target.x, -most, most), clamp(target.y, -most, most)});
    ray.length = lesser(ray.length, 2.0 * LATTICE_REACH);
    return ray;
}

bool disc_fits(const disc *disc, nav_spot spot) {
    mesh_point origin;
    if (!mesh_point_of_spot(disc->mesh, spot, &origin)) return false;

    vec2 centre = to_lattice(&disc->mesh->level->lattice, plan(spot.at));
    if (!same_point(nearest_point(centre), origin.at)) return false;

    disc_probe probe = disc_probe_for(disc->mesh, disc->radius);
    return disc_wall_within(&probe, origin, centre, probe.least) == NONE;
}

/// Sweeps from `spot` toward `to`. If a wall is in the way, moves `to` back to where the disc touches it.
static disc_contact sweep_toward(disc_probe *probe, nav_spot *spot, vec2 *to) {
    mesh_point origin;
    vec2 centre;
    if (probe->clearance == 0 || !locate_centre(probe->mesh, spot, &origin, &centre))
        return (disc_contact){.wall = NONE};

    disc_ray ray = ray_toward(probe->mesh, centre, *to);
    disc_contact contact = disc_first_contact(probe, origin, ray);
    if (contact.wall == NONE) return contact;

    *to = plan(spot->at);
    if (contact.distance > 0)
        *to = to_level(&probe->mesh->level->lattice, disc_ray_point(ray, contact.distance));
    return contact;
}

bool disc_walk(const disc *disc, nav_spot *spot, vec2 to) {
    disc_probe probe = disc_probe_for(disc->mesh, disc->radius);
    bool is_clear = sweep_toward(&probe, spot, &to).wall == NONE;
    return nav_walk(disc->mesh, spot, to) && is_clear;
}

bool disc_walk_even(const disc *disc, nav_spot *spot, vec2 to) {
    disc_probe probe = disc_probe_for(disc->mesh, disc->radius);
    bool is_clear = sweep_toward(&probe, spot, &to).wall == NONE;
    return nav_walk_even(disc->mesh, spot, to, disc->prices, disc->price_count) && is_clear;
}

static bool is_open_face(const void *user, uint32_t face) {
    const disc *disc = user;
    const nav_mesh *mesh = disc->mesh;
    const prepared_area *area = &mesh->level->areas.items[mesh->faces.items[face].area];
    return !isinf(price_of(mesh, area->name, area->cost, disc->prices, disc->price_count));
}

bool disc_is_in_barred_area(const disc *disc, nav_spot spot) {
    return mesh_has_floor_face(disc->mesh, spot.face) && !is_open_face(disc, spot.face);
}

static bool is_barred_face(const void *disc, uint32_t face) { return !is_open_face(disc, face); }

void disc_take_side(const disc *disc, nav_spot *spot, border_side side) {
    const nav_mesh *mesh = disc->mesh;
    face_filter wanted = {side == OPEN_SIDE ? is_open_face : is_barred_face, disc};
    if (!mesh_has_floor_face(mesh, spot->face) || wanted.allows(disc, spot->face)) return;

    mesh_point here = {snap_to_lattice(&mesh->level->lattice, plan(spot->at)), spot->face};
    mesh_point beyond;
    if (!is_on_edge(mesh, here) || !mesh_locate(mesh, spot->at, &wanted, &beyond)) return;
    if (same_point(beyond.at, here.at) && same_floor(mesh, beyond, here)) spot->face = beyond.face;
}

/// Carries the centre along a line that is clear of walls. Returns false if a barred area turned it aside.
static bool carry(const disc *disc, disc_probe *probe, nav_spot *spot, vec2 to) {
    for (int attempt = 0; attempt < 2; attempt++) {
        nav_spot moved = *spot;
        nav_slide_priced(disc->mesh, &moved, to, disc->prices, disc->price_count);

        // Turned aside, it may have slid toward a wall. Then it tries for the point where it would touch
        // that.
        bool is_straight = moved.at.x == to.x && moved.at.y == to.y;
        to = plan(moved.at);
        if (is_straight || sweep_toward(probe, spot, &to).wall == NONE) {
            *spot = moved;
            return is_straight && attempt == 0;
        }
    }
    return false;
}

/// Where a disc at `at` slides to, along the wall that it touches, to come nearest to `to`.
static vec2 along_wall(const disc_probe *probe, disc_contact contact, vec2 at, vec2 to) {
    const lattice *lattice = &probe->mesh->level->lattice;
    vec2 tangent = {-contact.normal.y, contact.normal.x};
    double length = vec2_dot(vec2_sub(to, at), tangent);

    // It leans a little away from a wall that it has sunk into, or else rounding would hold it there.
    vec2 centre = to_lattice(lattice, at);
    double depth =
        probe->clearance - vec2_distance(centre, nearest_on_edge(probe->mesh, contact.wall, centre));
    double lean = clamp(depth / lattice->scale, 0, RECOVERY_SLOPE * fabs(length));
    return vec2_add(at, vec2_add(vec2_scale(tangent, length), vec2_scale(contact.normal, lean)));
}

void disc_slide(const disc *disc, nav_spot *spot, vec2 to) {
    disc_probe probe = disc_probe_for(disc->mesh, disc->radius);
    if (probe.clearance == 0) {
        nav_slide_priced(disc->mesh, spot, to, disc->prices, disc->price_count);
        return;
    }

    // Each leg heads either for `to`, or along the wall that ended the last leg.
    double scale = disc->mesh->level->lattice.scale;
    vec2 heading_for = to;
    bool is_direct = true;
    int idle_legs = 0;
    for (int leg = 0; leg < MOST_SLIDE_LEGS && idle_legs < MOST_IDLE_LEGS; leg++) {
        disc_contact contact = sweep_toward(&probe, spot, &heading_for);
        nav_spot from = *spot;
        if (!carry(disc, &probe, spot, heading_for)) {
            // Between a wall and a barred area, it may have been turned away from `to`.
            if (squared_distance(plan(spot->at), to) > squared_distance(plan(from.at), to)) *spot = from;
            return;
        }

        double gain = vec2_distance(plan(from.at), plan(spot->at)) * scale;
        idle_legs = gain < LEAST_GAIN ? idle_legs + 1 : 0;
        bool is_worth_another_leg = !is_direct && gain >= SHORT_SLIDE * probe.clearance;
        if (contact.wall == NONE && !is_worth_another_leg) return;

        is_direct = contact.wall == NONE;
        heading_for = is_direct ? to : along_wall(&probe, contact, plan(spot->at), to);
    }
}

/// The nearest borders so far, in lattice units.
typedef struct wall_list {
    const disc *disc;
    double clearance;
    vec2 centre;
    double reach;
    uint32_t count, most;
    nav_wall walls[MOST_DISC_WALLS];
    double gaps[MOST_DISC_WALLS];
} wall_list;

/// Whether the area beyond an edge is barred, while the one inside it is not.
static bool leads_to_barred(const disc *disc, uint32_t edge) {
    const mesh_edge *edges = disc->mesh->edges.items;
    return is_open_face(disc, edges[edge].face) && !is_open_face(disc, edges[edges[edge].across].face);
}

/// The line that a wall makes for the centre, given the wall's nearest point to it.
static nav_wall grow_wall(const wall_list *list, nav_wall wall, vec2 nearest) {
    bool is_corner = squared_distance(nearest, wall.from) == 0 || squared_distance(nearest, wall.to) == 0;
    vec2 away = vec2_sub(list->centre, nearest);
    if (!is_corner || vec2_dot(away, away) == 0) {
        vec2 along = disc_ray_between(wall.from, wall.to).direction;
        vec2 offset = vec2_scale((vec2){-along.y, along.x}, list->clearance);
        return (nav_wall){vec2_add(wall.from, offset), vec2_add(wall.to, offset)};
    }

    vec2 offset = vec2_scale(away, list->clearance / vec2_length(away));
    vec2 middle = vec2_add(nearest, offset);
    vec2 half = vec2_scale((vec2){offset.y, -offset.x}, HALF_TANGENT);
    return (nav_wall){vec2_sub(middle, half), vec2_add(middle, half)};
}

/// Below zero if a wall comes before the list's wall at `index`, and zero if it is that wall.
static double compare_walls(const wall_list *list, nav_wall wall, double gap, uint32_t index) {
    const nav_wall *other = &list->walls[index];
    const double differences[] = {gap - list->gaps[index], wall.from.x - other->from.x,
                                  wall.from.y - other->from.y, wall.to.x - other->to.x,
                                  wall.to.y - other->to.y};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0) return differences[i];
    return 0;
}

static bool list_border(void *user, uint32_t edge) {
    wall_list *list = user;
    const nav_mesh *mesh = list->disc->mesh;
    bool is_wall = mesh->edges.items[edge].across == NONE;
    if (!is_wall && !leads_to_barred(list->disc, edge)) return true;

    nav_wall wall = {ipoint_to_vec2(mesh->edges.items[edge].at), ipoint_to_vec2(edge_end(mesh, edge))};
    vec2 nearest = nearest_on_segment(wall.from, wall.to, list->centre);
    double gap = vec2_distance(nearest, list->centre) - (is_wall ? list->clearance : 0);
    if (gap > list->reach) return true;
    if (is_wall) wall = grow_wall(list, wall, nearest);

    // Both walls of a corner give the same tangent, which is listed once.
    uint32_t index = 0;
    while (index < list->count && compare_walls(list, wall, gap, index) > 0) index++;
    bool is_listed = index < list->count && compare_walls(list, wall, gap, index) == 0;
    if (is_listed || index == list->most) return true;

    if (list->count < list->most) list->count++;
    for (uint32_t i = list->count - 1; i > index; i--) {
        list->walls[i] = list->walls[i - 1];
        list->gaps[i] = list->gaps[i - 1];
    }
    list->walls[index] = wall;
    list->gaps[index] = gap;
    return true;
}

uint32_t disc_walls_near(const disc *disc, nav_spot spot, double reach, nav_wall *out, uint32_t most) {
    ASSERT(most <= MOST_DISC_WALLS);
    disc_probe probe = disc_probe_for(disc->mesh, disc->radius);
    if (probe.clearance == 0)
        return nav_walls_near_priced(disc->mesh, spot, reach, disc->prices, disc->price_count, out, most);

    const lattice *lattice = &disc->mesh->level->lattice;
    wall_list list;
    mesh_point origin;
    if (!locate_centre(disc->mesh, &spot, &origin, &list.centre)) return 0;
    list.disc = disc;
    list.clearance = probe.clearance;
    list.reach = lesser(reach * lattice->scale, 2.0 * LATTICE_REACH);
    list.count = 0;
    list.most = most;
    disc_visit_borders(&probe, origin, list.centre, list.reach + probe.clearance, list_border, &list);

    for (uint32_t i = 0; i < list.count; i++)
        out[i] = (nav_wall){to_level(lattice, list.walls[i].from), to_level(lattice, list.walls[i].to)};
    return list.count;
}

double disc_room(const disc *disc, nav_spot spot, double reach) {
    mesh_point origin;
    vec2 centre;
    if (!locate_centre(disc->mesh, &spot, &origin, &centre)) return 0;

    double scale = disc->mesh->level->lattice.scale;
    double clearance = disc_probe_for(disc->mesh, disc->radius).clearance;
    double furthest = lesser(reach * scale, LATTICE_REACH) + clearance;
    double distance = disc_distance_to_any_border(disc->mesh, origin, centre, furthest);
    return greater(distance - clearance - ROUNDING, 0) / scale;
}
