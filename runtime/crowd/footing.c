// Finds the place where a body fits.
#include "crowd/footing.h"

#include "base/error.h"
#include "crowd/driving.h"
#include "crowd/motion.h"

/// A point is near the floor within this many of the body's radii, or this share of the level's width.
static const double NEAR_RADII = 4;
static const double NEAR_SHARE = 0.05;

static disc_places_result search(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot) {
    disc_places_restart(&crowd->places, crowd->memory, build->mesh, build->radius, at, NULL);
    disc_place place;
    uint64_t work = 0;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = disc_places_next(&crowd->places, &place, &work);

    *spot = result == DISC_PLACE_FOUND ? place.spot : (nav_spot){at, NONE};
    return result;
}

bool footing_find(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot) {
    disc_places_result result = search(crowd, build, at, spot);
    return result == DISC_PLACES_NO_MEMORY ? nav_snap(build->mesh, at, spot) : result == DISC_PLACE_FOUND;
}

skulk_status footing_accept(crowd *crowd, const body_build *build, vec3 *at, nav_spot *spot,
                            skulk_error *error) {
    if (build->traits.driven) *at = crowd_within_bounds(crowd, *at);
    disc_places_result result = search(crowd, build, *at, spot);
    if (result == DISC_PLACES_NO_MEMORY) return error_no_memory(error);

    if (build->traits.driven) {
        if (is_ground(spot->at.z)) spot->at.z = 0;
        if (is_ground(at->z)) at->z = spot->at.z;
        return SKULK_OK;
    }

    if (result != DISC_PLACE_FOUND)
        return error_set(error, SKULK_NOT_FOUND, "no floor in the level is wide enough for a radius of %s",
                         DECIMAL(build->radius));
    double distance = vec2_distance(plan(*at), plan(spot->at));
    double near = greater(NEAR_RADII * build->radius, NEAR_SHARE * crowd_level_width(crowd));
    if (!(distance <= near))
        return error_set(error, SKULK_NOT_FOUND,
                         "the point (%s, %s) is %s from the nearest floor that fits a radius of %s; "
                         "it must be within %s",
                         DECIMAL(at->x), DECIMAL(at->y), DECIMAL(distance), DECIMAL(build->radius),
                         DECIMAL(near));
    *at = spot->at;
    return SKULK_OK;
}

void footing_place(crowd *crowd, uint32_t slot, vec3 position, nav_spot spot) {
    body *body = &crowd->bodies[slot];
    crowd_shift(crowd, slot, position);
    driving_set_height(&body->driving, position.z);
    body->spot = spot;
    crowd->has_stranded |= spot.face == NONE;
    crowd_show_solidity(body, &crowd->now[slot]);
}

void footing_settle(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (body->crossing.state == CROSSING_WALKED && !is_driven(body)) return;

    vec3 at = crowd_position(crowd, slot);
    nav_spot spot;
    footing_find(crowd, body->build, at, &spot);
    bool moves = !is_driven(body) && (spot.at.x != at.x || spot.at.y != at.y || spot.at.z != at.z);
    if (moves || (spot.face == NONE) != (body->spot.face == NONE))
        footing_place(crowd, slot, moves ? spot.at : at, spot);
    body->spot = spot;
    motion_forget_room(&body->motion);
    crowd->has_stranded |= spot.face == NONE;
}

void footing_restore(crowd *crowd, uint32_t slot) { footing_settle(crowd, slot); }
