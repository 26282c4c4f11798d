// Finds the place where a body fits.
#include "crowd/footing.h"

#include "base/error.h"
#include "crowd/driving.h"
#include "crowd/eviction.h"
#include "crowd/grounding.h"
#include "crowd/motion.h"
#include "crowd/schedule.h"

/// A point is near the floor within this many of the body's radii, or this share of the level's width.
static const double NEAR_RADII = 4;
static const double NEAR_SHARE = 0.05;

/// Heights that differ by no more than this many lattice units differ only by rounding.
static const double SAME_HEIGHT = 64;

/// The neighbours of a body that is moved are alerted within no more than this many of its radii.
static const double ALERT_RADII = 8;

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
    if (is_driven(body)) driving_set_height(&body->annex->driving, position.z);
    body->spot = spot;
    if (spot.face != NONE || is_driven(body)) body->footing = (footing){.state = FOOTING_FIRM};
    crowd->has_stranded |= spot.face == NONE;
    crowd_show_solidity(body, &crowd->now[slot]);
}

void footing_settle(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (body->crossing.state == CROSSING_WALKED && !is_driven(body)) return;

    vec3 at = crowd_position(crowd, slot);

    // A driven body may be in mid-jump, and then stays with the floor that it left.
    vec3 wanted = at;
    bool may_be_in_air = is_driven(body) && body->spot.face != NONE && body->build->mesh->level->stacked;
    if (may_be_in_air) wanted.z = body->spot.at.z;

    nav_spot spot;
    footing_find(crowd, body->build, wanted, &spot);
    bool moves = !is_driven(body) && (spot.at.x != at.x || spot.at.y != at.y || spot.at.z != at.z);
    if (moves || (spot.face == NONE) != (body->spot.face == NONE))
        footing_place(crowd, slot, moves ? spot.at : at, spot);
    body->spot = spot;
    motion_forget_room(&body->motion);
    crowd->has_stranded |= spot.face == NONE;
}

/// An edit may have laid a floor under the body that is a step higher or lower than the one before.
static void follow_floor_height(crowd *crowd, uint32_t slot, mesh_point floor) {
    body *body = &crowd->bodies[slot];
    const nav_mesh *mesh = body->build->mesh;
    vec3 at = {body->spot.at.x, body->spot.at.y, mesh_point_position(mesh, floor).z};
    if (fabs(at.z - body->spot.at.z) * mesh->level->lattice.scale <= SAME_HEIGHT) return;

    crowd_shift(crowd, slot, at);
    body->spot.at = at;
}

void footing_restore(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (is_driven(body) || body->crossing.state == CROSSING_WALKED) {
        footing_settle(crowd, slot);
        return;
    }

    if (is_ungrounded(body) && !grounding_has_floor(body, body->spot.at)) {
        crowd->has_stranded = true;
        return;
    }

    // Its old face tells nothing. If that is stale, history decides which face has taken over the index.
    nav_spot spot;
    mesh_point where;
    bool has_floor = mesh_locate_underfoot(body->build->mesh, body->spot.at, &where);
    if (has_floor) {
        spot = (nav_spot){body->spot.at, where.face};
        disc_take_side(&body->build->disc, &spot, OPEN_SIDE);
    }
    bool is_level = has_floor && fabs(mesh_point_position(body->build->mesh, where).z - spot.at.z) <=
                                     body->build->headroom;
    bool fits = is_level && disc_fits(&body->build->disc, spot);

    if (fits) follow_floor_height(crowd, slot, where);

    bool was_firm = body->footing.state == FOOTING_FIRM;
    body->spot.face = fits ? spot.face : NONE;
    motion_forget_room(&body->motion);
    crowd_show_solidity(body, &crowd->now[slot]);
    if (fits && was_firm) return;

    crowd_wake(crowd, slot);
    if (fits)
        body->footing = (footing){.state = FOOTING_FIRM};
    else if (body->footing.state != FOOTING_TRAPPED)
        body->footing = (footing){.state = FOOTING_COVERED};
    else
        body->footing.may_be_free = true;
    crowd->has_evictions |= !fits;
    crowd->has_stranded |= !fits;
}

void footing_alert_neighbours(crowd *crowd, uint32_t slot) {
    enum { MOST_ALERTED = 64 };
    const presence *presence = &crowd->now[slot];
    uint32_t found[MOST_ALERTED];
    double reach = presence->radius + crowd->top_speed * 2 * LOOK_SECONDS;
    uint32_t count =
        crowd_gather(crowd, presence->at, lesser(reach, ALERT_RADII * presence->radius), found, MOST_ALERTED);
    for (uint32_t i = 0; i < count; i++) schedule_look_now(&crowd->bodies[found[i]].schedule);
}

static bool try_evict(crowd *crowd, uint32_t slot) {
    eviction eviction;
    if (!eviction_plan(crowd, slot, &eviction)) return false;

    for (const displacement *move = eviction.moves; move < eviction.moves + eviction.count; move++) {
        footing_place(crowd, move->slot, move->spot.at, move->spot);
        footing_alert_neighbours(crowd, move->slot);
    }
    return true;
}

/// Those who were evicted before a body was found to be trapped counted on its leaving, and must move again.
static void clear_trapped(crowd *crowd, uint32_t slot) {
    enum { MOST_TOUCHING = 16 };
    const presence *trapped = &crowd->now[slot];
    uint32_t found[MOST_TOUCHING];
    uint32_t count = crowd_gather(crowd, trapped->at, trapped->radius, found, MOST_TOUCHING);
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &crowd->now[found[i]];
        bool overlaps =
            vec2_distance(other->at, trapped->at) < (1 - OVERLAP) * (trapped->radius + other->radius);
        if (!presences_can_meet(trapped, other)) continue;
        if (overlaps && (other->flags & (SOLID | FIXED)) == SOLID) try_evict(crowd, found[i]);
    }
}

void footing_evict_one(crowd *crowd, uint32_t slot) {
    footing *footing = &crowd->bodies[slot].footing;
    if (homes_find(crowd, slot, crowd_position(crowd, slot))) {
        *footing = HOUSED_FOOTING;
        return;
    }

    if (try_evict(crowd, slot)) return;

    bool is_new = footing->state == FOOTING_COVERED;
    footing->state = FOOTING_TRAPPED;
    footing->may_be_free = false;
    if (is_new) clear_trapped(crowd, slot);
}

void footing_evict(crowd *crowd) {
    if (!crowd->has_evictions) return;
    crowd_list_awake(crowd);
    for (uint32_t i = 0; i < crowd->awake_count; i++)
        if (crowd->bodies[crowd->awake[i]].footing.state == FOOTING_COVERED)
            footing_evict_one(crowd, crowd->awake[i]);
}

void footing_step(crowd *crowd) {
    if (!crowd->has_evictions) return;
    footing_evict(crowd);

    crowd->has_evictions = false;
    for (uint32_t i = 0; i < crowd->awake_count; i++) {
        uint32_t slot = crowd->awake[i];
        footing *footing = &crowd->bodies[slot].footing;
        if (footing->may_be_free && crowd->search_credit > 0) footing_evict_one(crowd, slot);
        if (footing->state == FOOTING_UNGROUNDED) grounding_step(crowd, slot);
        if (footing->state != FOOTING_TRAPPED) continue;

        crowd_report report = {.body = slot, .kind = REPORT_TRAPPED, .link = NONE};
        if (!footing->is_reported) footing->is_reported = array_push(crowd->memory, &crowd->reports, report);
        crowd->has_evictions |= footing_is_pending(footing);
    }
}
