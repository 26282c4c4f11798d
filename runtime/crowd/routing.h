// How a body gets its routes: all that steering asks of the planner, and is told by it.
#ifndef SKULK_CROWD_ROUTING_H
#define SKULK_CROWD_ROUTING_H

#include "crowd/steering.h"
#include "planner/service.h"

static inline bool routing_has_route(const body *body) { return body->routing.state != ROUTE_NONE; }

/// Whether the route is good enough to walk on until the next comes, but its end ends no order.
static inline bool routing_is_outdated(const body *body) { return body->routing.state == ROUTE_OUTDATED; }

/// Whether the body has a route, and expects no other.
static inline bool routing_is_final(const body *body) {
    return body->routing.state == ROUTE_CURRENT && !body->routing.is_wanted;
}

static inline bool routing_is_awaited(const body *body) { return body->routing.is_wanted; }

/// Whether the route reaches the goal.
static inline bool routing_is_complete(const body *body) { return body->routing.is_complete; }

static inline bool routing_is_on_detour(const body *body) { return body->routing.is_detour; }

/// Where the goal was when the route was planned.
static inline vec2 routing_planned_goal(const body *body) {
    return route_point(&body->route, body->routing.planned_goal);
}

// While bodies are stepped.

static inline void routing_request(steering *steering) {
    if (!steering->body->routing.is_wanted) steering->request.flags |= REQUEST_ROUTE;
}

/// Asks for a route that goes further along the same path.
static inline void routing_request_next_part(steering *steering) {
    steering->request.flags |= REQUEST_NEXT_PART;
}

/// Asks for a route round the bodies that have stopped this one.
static inline void routing_request_detour(steering *steering) {
    steering->body->routing.wants_detour = true;
    routing_request(steering);
}

/// Moves the end of a route that is on its last leg to a goal that the body can walk straight to.
static inline void routing_go_direct(body *body, vec2 from, vec3 goal) {
    route_redirect(&body->route, from, goal);

    routing *routing = &body->routing;
    routing->state = ROUTE_CURRENT;
    routing->planned_goal = (vec2f){0, 0};
    routing->is_complete = true;
    routing->is_detour = false;
    routing->ends_at_obstacle = false;
}

// Between steps.

/// Asks for a route. The body walks on the one that it has meanwhile.
void routing_ask(crowd *crowd, uint32_t slot);

/// Cuts the body's next route from its itinerary, or else asks for one.
void routing_extend(crowd *crowd, uint32_t slot);

/// Keeps the route only until the next comes.
static inline void routing_outdate(body *body) {
    if (routing_has_route(body)) body->routing.state = ROUTE_OUTDATED;
}

/// Takes away the body's route, and cancels what it has asked for.
void routing_drop(crowd *crowd, body *body);

/// The same for a body that is being removed.
void routing_forget(crowd *crowd, uint32_t slot);

/// Forgets what the body has asked for, and what has been chosen for its last order.
void routing_start_move(crowd *crowd, uint32_t slot);

/// Gives a body that has been loaded on a link a route that is just the far end. False if memory runs out.
bool routing_set_landing(crowd *crowd, body *body, vec3 end);

/// The calls by which the crowd's planner serves its bodies.
plan_service routing_service(crowd *crowd);

#endif
