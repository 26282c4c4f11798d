// Takes a body on to a link, along it, and off it.
#include "crowd/crossing.h"

#include "crowd/following.h"
#include "crowd/footing.h"
#include "crowd/grounding.h"
#include "crowd/motion.h"
#include "crowd/routing.h"
#include "nav/edits.h"

/// A body begins a link from this many sizes away. A crowd can keep it from the very spot, so that grows by
/// START_GROWTH for each second that it is stuck, up to FURTHEST_START.
static const double START_SIZES = 0.1;
static const double START_GROWTH = 2;
static const double FURTHEST_START = 2;
/// A driven body has landed within this many sizes of the far end.
static const double DRIVEN_LANDING = 0.2;
/// A body waits for a full link this many sizes from its start, and its braking distance more.
static const double WAITING_SIZES = 3;

/// How many bodies are on a link. Few ever are, and only links with a capacity ask.
static uint32_t count_crossing(const crowd *crowd, uint32_t link) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < crowd->links_in_use.count; i++) count += crowd->links_in_use.items[i] == link;
    return count;
}

static bool is_full(const crowd *crowd, uint32_t link) {
    uint32_t capacity = nav_link_capacity(crowd->nav, link);
    return capacity > 0 && count_crossing(crowd, link) >= capacity;
}

bool crossing_must_halt(const steering *steering) {
    const crowd *crowd = steering->crowd;
    return routing_is_outdated(steering->body) ||
           nav_link_action(crowd->nav, route_link(&steering->body->route));
}

bool crossing_approach(steering *steering) {
    body *body = steering->body;
    const body_build *build = steering->build;
    double distance = vec2_distance(route_point(&body->route, body->route.aim), plan(body->spot.at));
    double speed = vec2_length(vec2_unpack(body->motion.velocity));

    double waiting_distance = WAITING_SIZES * build->size + speed * speed / build->acceleration;
    bool is_near = distance < waiting_distance || body->crossing.state == CROSSING_WAITS;
    bool waits = is_near && is_full(steering->crowd, route_link(&body->route));
    body->crossing.state = waits ? CROSSING_WAITS : CROSSING_NONE;
    if (waits) return true;

    double sizes = lesser(START_SIZES + START_GROWTH * body->progress.stuck_time, FURTHEST_START);
    bool is_there = distance <= speed * steering->dt + sizes * build->size;
    if (is_there && !routing_is_outdated(body)) steering->request.flags |= REQUEST_LINK;
    return false;
}

bool crossing_enter(crowd *crowd, uint32_t slot, crossing crossing) {
    // In an edited level, a link that has a capacity may come to have the number of this one.
    bool is_counted = crossing.link != NONE && (nav_link_capacity(crowd->nav, crossing.link) > 0 ||
                                                nav_edits(crowd->nav)->has_had_any);
    if (is_counted && !array_push(crowd->memory, &crowd->links_in_use, crossing.link)) return false;

    crowd->bodies[slot].crossing = crossing;
    crowd_show_solidity(&crowd->bodies[slot], &crowd->now[slot]);
    return true;
}

void crossing_forget_face(body *body) {
    bool is_off_mesh = body->crossing.state == CROSSING_WALKED && !is_driven(body);
    if (is_off_mesh && body->spot.face != NONE) body->spot.face = UNKNOWN_FACE;
}

bool crossing_begin(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    uint32_t link = route_link(&body->route);
    if (link == NONE || is_on_link(body) || is_full(crowd, link)) return false;

    // Without memory the body stays where it is, and asks again.
    bool is_played = nav_link_action(crowd->nav, link) != NULL;
    if (!crossing_enter(crowd, slot, (crossing){is_played ? CROSSING_PLAYED : CROSSING_WALKED, link}))
        return false;

    crossing_forget_face(body);
    following_advance(crowd, body);
    if (is_played) motion_carry_on(&body->motion, (vec2){0, 0});
    return is_played;
}

vec3 crossing_far_end(const crowd *crowd, const body *body) {
    return route_corner(&crowd->routes, &body->route, body->route.left);
}

bool crowd_played_link(const crowd *crowd, uint32_t slot, uint32_t *link, vec3 *end) {
    if (!crowd_has(crowd, slot) || crowd->bodies[slot].crossing.state != CROSSING_PLAYED) return false;

    *link = crowd->bodies[slot].crossing.link;
    *end = crossing_far_end(crowd, &crowd->bodies[slot]);
    return true;
}

vec3 crossing_velocity(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    vec3 way = vec3_sub(crossing_far_end(crowd, body), crowd_position(crowd, slot));
    double distance = sqrt(vec3_dot(way, way));

    // It slows at the very end, so that a host that takes long steps does not overshoot.
    double rate = distance > 0 ? lesser(body->build->speed / distance, 1 / DECISION_SECONDS) : 0;
    return (vec3){way.x * rate, way.y * rate, way.z * rate};
}

void crossing_step(steering *steering) {
    body *body = steering->body;
    const body_build *build = steering->build;
    vec3 from = crowd_position(steering->crowd, steering->slot);
    vec3 way = vec3_sub(crossing_far_end(steering->crowd, body), from);
    double distance = sqrt(vec3_dot(way, way));

    if (is_driven(body)) {
        // A host that keeps its bodies on the ground may never match the height of a link that slopes.
        bool is_steep = vec2_distance(route_point(&body->route, body->route.behind),
                                      plan(crossing_far_end(steering->crowd, body))) < build->size;
        double gap = is_steep ? distance : vec2_length(plan(way));
        if (gap <= DRIVEN_LANDING * build->size) steering->request.flags |= REQUEST_LAND;
        motion_carry_on(&body->motion, plan(crossing_velocity(steering->crowd, steering->slot)));
        return;
    }

    double climb = body->motion.climb;
    double speed = sqrt(vec2_square(vec2_unpack(body->motion.velocity)) + climb * climb);
    speed = lesser(speed + build->acceleration * steering->dt, build->speed);
    double share = distance > speed * steering->dt ? speed * steering->dt / distance : 1;
    body->spot.at = (vec3){from.x + way.x * share, from.y + way.y * share, from.z + way.z * share};
    if (share == 1) steering->request.flags |= REQUEST_LAND;

    double rate = distance > 0 ? speed / distance : 0;
    vec3 velocity = {way.x * rate, way.y * rate, way.z * rate};
    motion_set_velocity(&body->motion, velocity);
    motion_carry_on(&body->motion, plan(velocity));
    motion_forget_room(&body->motion);
}

void crossing_cancel(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    index_array *in_use = &crowd->links_in_use;
    for (uint32_t i = 0; is_on_link(body) && i < in_use->count; i++) {
        if (in_use->items[i] != body->crossing.link) continue;
        in_use->items[i] = in_use->items[--in_use->count];
        break;
    }

    body->crossing = (crossing){.state = CROSSING_NONE};
    crowd_show_solidity(body, &crowd->now[slot]);
}

void crossing_land(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    ASSERT(is_on_link(body));
    vec3 to = crossing_far_end(crowd, body);
    bool stays_put = is_driven(body) && body->crossing.state == CROSSING_WALKED;
    crossing_cancel(crowd, slot);

    // The floor at the far end may have gone meanwhile.
    nav_spot spot;
    footing_find(crowd, body->build, to, &spot);
    bool is_moved = vec2_distance(plan(spot.at), plan(to)) > body->build->size ||
                    fabs(spot.at.z - to.z) > body->build->headroom;
    if (is_moved && !grounding_has_floor(body, to)) {
        grounding_lose(crowd, slot, to);
        return;
    }

    footing_place(crowd, slot, stays_put ? crowd_position(crowd, slot) : spot.at, spot);
    neighbours_note_arrival(body);

    // Its order, or the level, has changed while it crossed.
    if (!routing_is_outdated(body)) return;
    routing_drop(crowd, body);
    following_reset(&body->following);
    if (has_order(body)) routing_ask(crowd, slot);
}
