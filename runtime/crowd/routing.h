// All that steering asks of the planner's side of a body, and tells it.
#ifndef SKULK_CROWD_ROUTING_H
#define SKULK_CROWD_ROUTING_H

#include "crowd/planner.h"
#include "crowd/steering.h"

static inline bool routing_has_route(const body *body) { return body->flags & HAS_ROUTE; }

/// Whether the route is good enough to walk on until the next comes, but its end ends no order.
static inline bool routing_is_outdated(const body *body) { return body->flags & ROUTE_OUTDATED; }

/// Whether the body has a route, and expects no other.
static inline bool routing_is_final(const body *body) {
    return (body->flags & (HAS_ROUTE | ROUTE_OUTDATED | WANTS_ROUTE)) == HAS_ROUTE;
}

static inline bool routing_is_awaited(const body *body) { return body->flags & WANTS_ROUTE; }

/// Whether the route reaches the goal.
static inline bool routing_is_complete(const body *body) { return body->flags & ROUTE_COMPLETE; }

static inline bool routing_is_on_detour(const body *body) { return body->flags & ON_DETOUR; }

/// Where the goal was when the route was planned.
static inline vec2 routing_planned_goal(const body *body) { return route_point(&body->route, body->sought); }

// While bodies are stepped.

static inline void routing_request(steering *steering) {
    if (!(steering->body->flags & WANTS_ROUTE)) steering->request.flags |= REQUEST_ROUTE;
}

/// Asks for a route round the bodies that have stopped this one.
static inline void routing_request_detour(steering *steering) {
    steering->body->flags |= WANTS_DETOUR;
    routing_request(steering);
}

/// Asks for a route to the very point where the target is.
static inline void routing_request_exact(steering *steering) {
    steering->body->flags |= SEEKS_EXACTLY;
    routing_request(steering);
}

/// Moves the end of a route that is on its last leg to a goal that the body can walk straight to.
static inline void routing_go_direct(body *body, vec2 from, vec3 goal) {
    route_redirect(&body->route, from, goal);
    body->sought = (vec2f){0, 0};
    body->flags = (body->flags & ~(uint32_t)(ROUTE_OUTDATED | ON_DETOUR)) | ROUTE_COMPLETE;
}

// Between steps.

/// Asks for a route. The body walks on the one that it has meanwhile.
static inline void routing_ask(crowd *crowd, uint32_t slot) { planner_ask(crowd, slot); }

/// Keeps the route only until the next comes.
static inline void routing_outdate(body *body) {
    if (routing_has_route(body)) body->flags |= ROUTE_OUTDATED;
}

static inline void routing_drop(crowd *crowd, body *body) {
    route_clear(&crowd->routes, &body->route);
    body->flags &= ~(uint32_t)ROUTE_FLAGS;
}

/// Gives a body that has been loaded on a link a route that is just the far end. False if memory runs out.
static inline bool routing_set_landing(crowd *crowd, body *body, vec3 end) {
    nav_corner corner = {end, NONE};
    nav_path path = {.corners = {&corner, 1, 1}};
    if (!route_set(crowd->memory, &crowd->routes, &body->route, &path, body->build)) return false;
    body->flags |= HAS_ROUTE | ROUTE_OUTDATED;
    return true;
}

/// Forgets what the body has asked for, and what has been chosen for its last order.
static inline void routing_start_move(body *body) {
    body->flags &= ~(uint32_t)(WANTS_ROUTE | WANTS_DETOUR | POINT_CHOSEN);
}

#endif
