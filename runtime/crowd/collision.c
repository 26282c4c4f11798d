// Sweeps a body against the walls, and then against the bodies along what is left of its way.
#include "crowd/collision.h"

#include "crowd/neighbours.h"
#include "mesh/disc_sweep.h"

/// A body that would pass no deeper in another than this share of their radii only grazes it.
static const double GRAZE = 0.004;

/// How far the mover gets along `direction` before it touches the other, seen from above. Infinite if it does
/// not.
static double distance_to_contact(const presence *mover, const presence *other, vec2 direction) {
    vec2 offset = vec2_seen(vec2_sub(other->at, mover->at), direction);
    double radii = mover->radius + other->radius;
    bool is_piled = vec2_length(offset) < radii * (1 - PILE);
    if (offset.x <= 0 || fabs(offset.y) >= radii * (1 - GRAZE) || is_piled) return INFINITY;

    double contact = radii * (1 - CONTACT_SLOP);
    return greater(offset.x - sqrt(contact * contact - offset.y * offset.y), 0);
}

static nav_spot spot_after(const body *body, vec2 direction, double distance) {
    nav_spot spot = body->spot;
    if (distance > 0) nav_walk(body->build->mesh, &spot, vec2_along(plan(spot.at), direction, distance));
    return spot;
}

/// Whether the two are on one floor when the mover has come to `spot`.
static bool meets_at(const body *body, presence mover, nav_spot spot, const presence *other) {
    mover.z += (float)(spot.at.z - body->spot.at.z);
    mover.at = plan(spot.at);
    return neighbours_are_level(&mover, other) && neighbours_share_floor(body->build, spot, &mover, other);
}

static void stop_at_bodies(crowd *crowd, uint32_t slot, vec2 direction, collision *stop) {
    const body *body = &crowd->bodies[slot];
    const presence *mover = &crowd->now[slot];
    vec2 from = mover->at;
    vec2 to = vec2_along(from, direction, stop->distance);
    grid_query query = {
        .low = {lesser(from.x, to.x) - mover->radius, lesser(from.y, to.y) - mover->radius},
        .high = {greater(from.x, to.x) + mover->radius, greater(from.y, to.y) + mover->radius},
        .first = from};

    crowd->awake_changed = true;
    uint32_t *found = crowd->awake;
    uint32_t count = grid_gather(&crowd->grid, &query, crowd->capacity, found, crowd->capacity);

    // The grid's order must decide nothing, so a tie goes to the lower slot.
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &crowd->now[found[i]];
        if (found[i] == slot || !(other->flags & SOLID)) continue;

        double distance = distance_to_contact(mover, other, direction);
        bool is_first = distance < stop->distance || (distance == stop->distance && found[i] < stop->body);
        if (!is_first) continue;

        nav_spot spot = spot_after(body, direction, distance);
        if (meets_at(body, *mover, spot, other)) *stop = (collision){true, found[i], distance, spot};
    }
}

collision collision_sweep(crowd *crowd, uint32_t slot, vec2 direction, double length) {
    const body *body = &crowd->bodies[slot];
    collision stop = {.is_stopped = body->spot.face == NONE, .body = NONE, .spot = body->spot};
    if (stop.is_stopped || length == 0) return stop;

    vec2 from = plan(body->spot.at);
    stop.is_stopped = !disc_sweep(&body->build->disc, &stop.spot, vec2_along(from, direction, length));
    stop.distance = stop.is_stopped ? vec2_distance(from, plan(stop.spot.at)) : length;

    if (crowd->now[slot].flags & SOLID) stop_at_bodies(crowd, slot, direction, &stop);
    return stop;
}
