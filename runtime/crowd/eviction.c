// Tries the nearest places where a covered body fits, and then searches the floor under the obstacle for a
// way out.
#include "crowd/eviction.h"

#include "crowd/neighbours.h"
#include "nav/airspace.h"
#include "nav/edits.h"
#include "nav/planning.h"

/// So many of the nearest places are tried, within so much work, before the floor is searched.
enum { MOST_PLACES = 24, MOST_PLACE_WORK = 300000, WORK_PER_CREDIT = 1000 };
enum { MOST_NODES = 160, MOST_PUSHES = 400, MOST_NEAR = 48 };

/// The search's steps are this many radii long, or this share of the way to the nearest place if that is
/// more.
static const double STEP_RADII = 1.3;
static const double STEP_SHARE = 0.25;
/// Bodies are apart at this share of their two radii, and a push parts them to the second.
static const double APART = 0.997;
static const double PUSHED_APART = 0.9995;
/// A way out keeps this share of the body's radius, or of the distance that it starts at, from other
/// obstacles.
static const double OBSTACLE_CLEARANCE = 0.5;

typedef struct evictee {
    crowd *crowd;
    uint32_t slot;
    const body_build *build;
    disc bare;      ///< The body on the level without obstacles.
    nav_spot start; ///< On that mesh.
} evictee;

// Its own side.

static double squared_gap(vec2 a, vec2 b, vec2 c, vec2 d) {
    bool parts_cd =
        (vec2_cross(vec2_sub(b, a), vec2_sub(c, a)) < 0) != (vec2_cross(vec2_sub(b, a), vec2_sub(d, a)) < 0);
    bool parts_ab =
        (vec2_cross(vec2_sub(d, c), vec2_sub(a, c)) < 0) != (vec2_cross(vec2_sub(d, c), vec2_sub(b, c)) < 0);
    if (parts_ab && parts_cd) return 0;

    double least = lesser(squared_distance(nearest_on_segment(a, b, c), c),
                          squared_distance(nearest_on_segment(a, b, d), d));
    least = lesser(least, squared_distance(nearest_on_segment(c, d, a), a));
    return lesser(least, squared_distance(nearest_on_segment(c, d, b), b));
}

/// Whether an obstacle is in the way from `from` to `to`, for a body that was at `start`. One that covers
/// `start` is not. All is in lattice units.
static bool bars_way(const obstacle *obstacle, vec2 start, vec2 from, vec2 to, double radius) {
    const ipoint_array *outline = &obstacle->outline;
    int winding = 0;
    double from_start = radius * radius;
    double from_way = INFINITY;
    for (uint32_t i = 0; i < outline->count; i++) {
        vec2 a = ipoint_to_vec2(outline->items[i]);
        vec2 b = ipoint_to_vec2(outline->items[(i + 1) % outline->count]);
        bool is_left = vec2_cross(vec2_sub(b, a), vec2_sub(start, a)) > 0;
        if ((a.y <= start.y) != (b.y <= start.y) && is_left == (a.y <= start.y)) winding += is_left ? 1 : -1;
        from_start = lesser(from_start, squared_distance(nearest_on_segment(a, b, start), start));
        from_way = lesser(from_way, squared_gap(a, b, from, to));
    }

    bool covers = winding != 0 || from_start <= ROUNDING * ROUNDING;
    return !covers && from_way <= OBSTACLE_CLEARANCE * OBSTACLE_CLEARANCE * from_start;
}

/// Whether a straight way on the bare level meets an obstacle that does not cover the body.
static bool meets_other_obstacle(const evictee *evictee, nav_spot from, nav_spot to) {
    const nav_mesh *bare = evictee->bare.mesh;
    const lattice *lattice = &bare->level->lattice;
    vec2 start = to_lattice(lattice, plan(evictee->start.at));
    vec2 a = to_lattice(lattice, plan(from.at));
    vec2 b = to_lattice(lattice, plan(to.at));
    double radius = clamp(evictee->build->radius * lattice->scale, 1, LATTICE_FLOOR);
    ibox box = box_grown(box_around(nearest_point(a), nearest_point(b)), (int32_t)radius);

    const surface *surfaces = bare->level->surfaces.items;
    const obstacle_list *obstacles = nav_obstacles(evictee->crowd->nav);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const obstacle *obstacle = &obstacles->items[i]->obstacle;
        if (!obstacle_record_stops_feet(obstacles->items[i]) || !boxes_meet(obstacle->box, box)) continue;

        bool is_on_floor =
            !bare->level->stacked ||
            shape_reaches_surface(&obstacle->shape, &surfaces[bare->faces.items[from.face].surface]) ||
            shape_reaches_surface(&obstacle->shape, &surfaces[bare->faces.items[to.face].surface]);
        if (is_on_floor && bars_way(obstacle, start, a, b, radius)) return true;
    }
    return false;
}

static bool is_on_own_side(const evictee *evictee, nav_spot place) {
    nav_spot reached = evictee->start;
    if (!disc_walk(&evictee->bare, &reached, plan(place.at))) return false;
    if (fabs(reached.at.z - place.at.z) > evictee->build->headroom) return false;
    return !meets_other_obstacle(evictee, evictee->start, reached);
}

// Clear of other bodies.

/// The index of a body's move, or NONE.
static uint32_t find_move(const eviction *eviction, uint32_t slot) {
    for (uint32_t i = 0; i < eviction->count; i++)
        if (eviction->moves[i].slot == slot) return i;
    return NONE;
}

/// One body that lies too deep in another.
typedef struct overlap {
    uint32_t slot;
    vec2 at;
    double wanted; ///< The distance at which the two are apart.
} overlap;

/// Finds a body that the one of move `index` overlaps. False if there is none. Two that are only
/// pushed may stay as deep in each other as they were.
static bool find_overlap(const crowd *crowd, const eviction *eviction, uint32_t index, overlap *out) {
    const displacement *move = &eviction->moves[index];
    presence mover = crowd->now[move->slot];
    vec2 was_at = mover.at;
    mover.at = plan(move->spot.at);
    mover.z = narrow(move->spot.at.z);
    if (!(mover.flags & SOLID)) return false;

    // Those who have been pushed are filed where they were, which is within a radius.
    uint32_t found[MOST_NEAR];
    uint32_t count = crowd_gather(crowd, mover.at, 2 * mover.radius, found, MOST_NEAR);
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &crowd->now[found[i]];
        uint32_t moved = find_move(eviction, found[i]);
        bool is_to_be_evicted = moved == NONE && crowd->bodies[found[i]].footing.state == FOOTING_COVERED;
        if (moved == index || is_to_be_evicted || !(other->flags & SOLID)) continue;

        vec2 at = moved == NONE ? other->at : plan(eviction->moves[moved].spot.at);
        double wanted = mover.radius + other->radius;
        double allowed = APART * wanted;
        if (index > 0 && moved != 0) allowed = lesser(allowed, vec2_distance(was_at, other->at));
        if (vec2_distance(mover.at, at) >= allowed || !neighbours_are_level(&mover, other)) continue;
        *out = (overlap){found[i], at, allowed / APART};
        return true;
    }
    return false;
}

/// Slides the body of a move away from a point, until it is `distance` from it or a wall stops it.
static void push(const crowd *crowd, displacement *move, vec2 from, double distance) {
    vec2 away = vec2_unit_or(vec2_sub(plan(move->spot.at), from), (vec2){1, 0});
    disc_slide(&crowd->bodies[move->slot].build->disc, &move->spot, vec2_along(from, away, distance));
}

/// Pushes others out of the place of the first move, and those that they then overlap. False if that does not
/// settle, or takes any further than its radius.
static bool make_room(const crowd *crowd, eviction *eviction) {
    uint32_t index = 0;
    for (uint32_t pushes = 0, clear = 0; clear < eviction->count; index = (index + 1) % eviction->count) {
        overlap overlap;
        clear = find_overlap(crowd, eviction, index, &overlap) ? 0 : clear + 1;
        if (clear > 0) continue;
        if (++pushes > MOST_PUSHES) return false;

        // Of two that are moving already, the one that was pushed later gives way.
        displacement *pushed = &eviction->moves[index];
        vec2 from = overlap.at;
        uint32_t other = find_move(eviction, overlap.slot);
        if (other == NONE && !(crowd->now[overlap.slot].flags & FIXED)) {
            if (eviction->count == MOST_DISPLACED) return false;
            other = eviction->count++;
            eviction->moves[other] = (displacement){overlap.slot, crowd->bodies[overlap.slot].spot};
        }
        if (other != NONE && other > index) {
            from = plan(pushed->spot.at);
            pushed = &eviction->moves[other];
        }

        push(crowd, pushed, from, PUSHED_APART * overlap.wanted);
        const presence *was = &crowd->now[pushed->slot];
        if (vec2_distance(plan(pushed->spot.at), was->at) > was->radius) return false;
    }
    return true;
}

/// Whether the body can have a place. It pushes others only if an obstacle has just nudged it there.
static bool take_place(const evictee *evictee, nav_spot place, bool may_push, eviction *out) {
    out->moves[0] = (displacement){evictee->slot, place};
    out->count = 1;

    overlap overlap;
    if (!find_overlap(evictee->crowd, out, 0, &overlap)) return true;
    bool is_nudged = vec2_distance(plan(place.at), plan(evictee->start.at)) < evictee->build->radius;
    return may_push && is_nudged && make_room(evictee->crowd, out);
}

// The searches.

/// Tries the nearest places that are a straight walk away. Sets `nearest` to the distance of the first.
static bool try_places(const evictee *evictee, eviction *out, double *nearest) {
    crowd *crowd = evictee->crowd;
    disc_places_restart(&crowd->places, crowd->memory, evictee->build->mesh, evictee->build->radius,
                        evictee->start.at, NULL);

    uint64_t work = 0;
    bool is_taken = false;
    for (int count = 0; !is_taken && count < MOST_PLACES && (count == 0 || work < MOST_PLACE_WORK);) {
        disc_place place;
        disc_places_result result = disc_places_next(&crowd->places, &place, &work);
        if (result == DISC_PLACES_PENDING) continue;
        if (result != DISC_PLACE_FOUND) break;

        if (count++ == 0) *nearest = place.distance;
        is_taken = is_on_own_side(evictee, place.spot) && take_place(evictee, place.spot, count <= 2, out);
    }
    crowd->search_credit -= (double)work / WORK_PER_CREDIT;
    return is_taken;
}

static bool is_visited(const nav_spot *nodes, uint32_t count, vec3 at, double step) {
    for (uint32_t i = 0; i < count; i++)
        if (squared_distance(plan(nodes[i].at), plan(at)) < step * step / 2 &&
            fabs(nodes[i].at.z - at.z) < 2 * step)
            return true;
    return false;
}

/// Searches breadth first, round bends and past other bodies, for a place that is free.
static bool search_floor(const evictee *evictee, double step, eviction *out) {
    enum { DIRECTIONS = 6 };
    nav_spot nodes[MOST_NODES];
    uint32_t count = 0;
    nodes[count++] = evictee->start;

    for (uint32_t done = 0; done < count; done++) {
        evictee->crowd->search_credit--;
        for (int i = 0; i < DIRECTIONS && count < MOST_NODES; i++) {
            nav_spot next = nodes[done];
            vec2 to = vec2_along(plan(next.at), vec2_from_angle(2 * PI * i / DIRECTIONS), step);
            if (is_visited(nodes, count, (vec3){to.x, to.y, next.at.z}, step)) continue;
            disc_slide(&evictee->bare, &next, to);
            if (is_visited(nodes, count, next.at, step) || meets_other_obstacle(evictee, nodes[done], next))
                continue;
            nodes[count++] = next;

            nav_spot place;
            if (!nav_snap(evictee->build->mesh, next.at, &place)) return false;
            bool is_floor = place.at.x == next.at.x && place.at.y == next.at.y &&
                            fabs(place.at.z - next.at.z) <= evictee->build->headroom;
            if (is_floor && disc_fits(&evictee->build->disc, place) && take_place(evictee, place, false, out))
                return true;
        }
    }
    return false;
}

static bool is_over_pit(const nav_mesh *mesh, vec3 at) {
    ipoint under = snap_to_lattice(&mesh->level->lattice, plan(at));
    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){under, under});
    for (uint32_t face; (face = next_face(&cursor)) != NONE;)
        if (mesh->faces.items[face].kind == FACE_PIT && face_holds(mesh, face, under)) return true;
    return false;
}

/// Finds the body on the level without obstacles. One that has stopped flying over a pit is not on that, and
/// leaves by air.
static bool find_start(evictee *evictee, vec3 at) {
    evictee->bare.mesh = nav_ground_mesh(evictee->build->nav);
    if (!nav_snap(evictee->bare.mesh, at, &evictee->start)) return false;

    double rounding = ROUNDING / evictee->bare.mesh->level->lattice.scale;
    bool is_level = fabs(evictee->start.at.z - at.z) <= evictee->build->headroom;
    if (is_level && vec2_distance(plan(evictee->start.at), plan(at)) <= rounding) return true;

    // An airspace costs a mesh, so it is opened only for one who needs it.
    if (!is_over_pit(evictee->bare.mesh, at)) return true;

    nav *airspace;
    if (nav_open_airspace(evictee->crowd->nav, &airspace, NULL) != SKULK_OK) return false;
    evictee->bare.mesh = nav_ground_mesh(airspace);
    return nav_snap(evictee->bare.mesh, at, &evictee->start);
}

bool eviction_plan(crowd *crowd, uint32_t slot, eviction *out) {
    const body *body = &crowd->bodies[slot];
    evictee evictee = {
        .crowd = crowd, .slot = slot, .build = body->build, .bare.radius = body->build->radius};
    if (!find_start(&evictee, body->spot.at)) return false;

    // One that has grown too large for the level's own walls here squeezes out.
    if (!disc_fits(&evictee.bare, evictee.start)) evictee.bare.radius = 0;

    double nearest = INFINITY;
    if (try_places(&evictee, out, &nearest)) return true;
    if (nearest == INFINITY) return false;

    // Fine steps find narrow ways, and coarse ones get out from under a large obstacle.
    double step = STEP_RADII * body->build->size;
    if (search_floor(&evictee, step, out)) return true;
    return search_floor(&evictee, greater(3 * step, STEP_SHARE * nearest), out);
}
