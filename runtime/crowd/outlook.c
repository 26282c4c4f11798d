// Reads a body's order, route and dash.
#include "crowd/outlook.h"

#include "crowd/goal.h"
#include "crowd/routing.h"

/// One that flees has no goal but the end of its path.
static vec3 end_of_path(const crowd *crowd, const body *body) {
    vec3 end = body->route.end;
    itinerary rest = body->routing.itinerary;
    while (body->route.is_part && rest.count > 0) end = itinerary_next(&crowd->itineraries, &rest)->at;
    return end;
}

bool crowd_destination(const crowd *crowd, uint32_t slot, vec3 *out) {
    const body *body = &crowd->bodies[slot];
    const dash *dash = crowd_current_dash(crowd, slot);
    if (dash) {
        vec2 end = vec2_along(dash->last_position, dash->direction, dash->distance_left);
        if (!is_driven(body)) end = vec2_along(plan(body->spot.at), dash->direction, dash->distance_left);
        *out = (vec3){end.x, end.y, body->spot.at.z};
        return true;
    }

    bool is_choosing = (body->order.kind == ORDER_FLEE && !routing_has_route(body)) ||
                       (body->order.kind == ORDER_WANDER && !body->routing.has_chosen_point);
    if (!has_order(body) || is_choosing || goal_is_gone(crowd, body)) return false;

    if (is_chase(&body->order))
        *out = crowd_position(crowd, body->order.target);
    else
        *out = body->order.kind == ORDER_FLEE ? end_of_path(crowd, body) : goal_point(crowd, body);

    nav_spot floor;
    if (is_ground(out->z)) out->z = nav_snap(body->build->mesh, *out, &floor) ? floor.at.z : 0;
    return true;
}

double crowd_remaining(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    vec2 position = crowd->now[slot].at;
    vec3 destination;
    if (!crowd_destination(crowd, slot, &destination)) return 0;

    bool follows_route = has_order(body) && routing_has_route(body) && !body->following.is_direct;
    if (!follows_route) return vec2_distance(position, plan(destination));
    return route_length(&body->route, position) + body->route.rest;
}

bool crowd_is_on_link(const crowd *crowd, uint32_t slot, uint32_t *link) {
    const body *body = &crowd->bodies[slot];
    *link = body->crossing.link;
    return is_on_link(body);
}
