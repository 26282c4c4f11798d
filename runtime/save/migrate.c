// Migrates a save of version 1 to version 2, so that one set of restore code serves both.
#include "save/version2_parts.h"

static uint8_t flags_of(const v1_body *body) {
    uint8_t flags = 0;
    if (body->is_retired) flags |= V2_BODY_RETIRED;
    if (body->has_arrived) flags |= V2_BODY_ARRIVED;
    if (body->flags & V1_BODY_TURNING) flags |= V2_BODY_TURNING;
    if (body->flags & V1_BODY_VELOCITY_GIVEN) flags |= V2_BODY_VELOCITY_GIVEN;
    if (body->flags & V1_BODY_WANDER_POINT_CHOSEN) flags |= V2_BODY_POINT_CHOSEN;
    return flags;
}

/// The corner of a route that is ahead when `left` remain; for 0, its end.
static v1_point corner_of(const v1_route *route, uint32_t left) {
    if (left == 0) return route->end;

    const v1_corners *corners = &route->corners;
    v1_vector offset = corners->offsets[left - 1];
    double rise = (double)corners->height_unit * corners->heights[left - 1];
    return (v1_point){route->end.x + offset.x, route->end.y + offset.y, route->end.z + rise};
}

/// Version 1 tells a link's far end only through the body's route.
static void migrate_crossing(const v1_body *body, v2_body *out) {
    const v1_route *route = &body->route;
    out->link = V1_NONE;

    if (body->flags & V1_BODY_AT_LINK) {
        out->crossing = V2_CROSSING_PLAYED;
        out->link = route->corners.link;
        out->link_end = corner_of(route, route->corners_left - 1U);
    } else if (body->flags & V1_BODY_ON_LINK) {
        out->crossing = V2_CROSSING_WALKED;
        out->link = route->corners.link;
        out->link_end = corner_of(route, route->corners_left);
    }
}

v2_body v2_body_from_version1(const v1_body *body) {
    v2_body out = {
        .slot = body->slot,
        .traits = body->traits,
        .order = body->order,
        .flags = flags_of(body),
        .position = body->position,
        .velocity = body->velocity,
        .vertical_velocity = body->vertical_velocity,
        .facing = body->facing,
        .turn_to = body->turn_to,
        .driven_time = body->driven_time,
    };

    // For a driven body, version 1's position is the nearest floor, and not where the host put it.
    if (body->traits.flags & V1_TRAIT_DRIVEN)
        out.position = (v1_point){body->presence.x, body->presence.y, body->driven_z};

    migrate_crossing(body, &out);
    return out;
}

v2_save v2_from_version1(const v1_save *save) {
    return (v2_save){
        .level_fingerprint = save->level_fingerprint,
        .seed = save->seed,
        .last_action_id = save->last_action_id,
        .counters = save->counters,
        .behaviours = save->behaviours,
        .objects = save->objects,
        .has_nav = true,
        .nav = save->nav,
        .crowd = {save->crowd.random_state,
                  fabs(save->crowd.time),
                  {save->crowd.bodies, .is_version1 = true}},
        .agents = save->agents,
        .messages = save->messages,
    };
}
