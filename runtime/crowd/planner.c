#include "crowd/planner.h"

#include "base/error.h"
#include "crowd/walker.h"

/// Search nodes for each second of play: so many in any case, and more for each body that is awake, so that
/// planning keeps its share of a step whatever the size of the crowd.
static const double WORK_PER_SECOND = 240000;
static const double WORK_PER_BODY_SECOND = 100;
/// What a search costs besides its nodes.
static const double WORK_PER_SEARCH = 10;
/// One vast search holds up the others for no longer than this many seconds.
static const double LONGEST_DEBT = 0.1;
/// Of every so many searches, one goes to a body that already has a route.
enum { LATER_TURN = 4 };

void planner_enqueue(crowd *crowd, uint32_t slot, queue_kind kind) {
    body *body = &crowd->bodies[slot];
    body_queue *queue = &crowd->queues[kind];
    if (body->queued & 1 << kind) return;
    body->queued |= (uint8_t)(1 << kind);
    body->queue_next[kind] = NONE;
    *(queue->first == NONE ? &queue->first : &crowd->bodies[queue->last].queue_next[kind]) = slot;
    queue->last = slot;
}

static void dequeue(crowd *crowd, queue_kind kind) {
    body *body = &crowd->bodies[crowd->queues[kind].first];
    body->queued &= (uint8_t) ~(1 << kind);
    crowd->queues[kind].first = body->queue_next[kind];
}

void planner_ask(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    body->flags |= WANTS_ROUTE;
    planner_enqueue(crowd, slot, body->flags & HAS_ROUTE ? QUEUE_LATER : QUEUE_URGENT);
}

static nav_query query_for(const body *body, vec3 to) {
    const body_build *build = body->build;
    return (nav_query){.mesh = build->mesh,
                       .from = body->spot,
                       .to = to,
                       .prices = build->prices,
                       .price_count = build->price_count};
}

static skulk_status search(crowd *crowd, const nav_query *query, skulk_error *error) {
    TRY(nav_find_path(crowd->nav, query, &crowd->path, error));
    crowd->work_credit -= crowd->path.work + WORK_PER_SEARCH;
    return SKULK_OK;
}

skulk_status planner_search(crowd *crowd, const body *body, vec3 to, skulk_error *error) {
    nav_query query = query_for(body, to);
    return search(crowd, &query, error);
}

static skulk_status find_path(crowd *crowd, body *body, skulk_error *error) {
    if (body->spot.face == NONE) {
        // Obstacles cover all of the floor that it fits.
        crowd->path.corners.count = 0;
        crowd->path.complete = false;
        return array_push(crowd->memory, &crowd->path.corners, (nav_corner){body->spot.at, NONE})
                   ? SKULK_OK
                   : error_no_memory(error);
    }
    if (body->order.kind == ORDER_FLEE) return roam_flee(crowd, body, error);
    if (body->order.kind == ORDER_WANDER && !(body->flags & POINT_CHOSEN))
        return roam_wander(crowd, body, error);
    return planner_search(crowd, body, goal_point(crowd, body), error);
}

static skulk_status plan_route(crowd *crowd, uint32_t slot, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    // One that is crossing a link asks again when it lands.
    if (body->build && has_order(body) && !(body->flags & (ON_LINK | AT_LINK)) &&
        !goal_is_gone(crowd, body)) {
        TRY(find_path(crowd, body, error));
        if (!route_set(crowd->memory, &crowd->routes, &body->route, &crowd->path, body->build))
            return error_no_memory(error);
        body->flags &= ~(uint32_t)(ROUTE_FLAGS | STRAYED | BERTHING | WEDGING);
        body->flags |= HAS_ROUTE | LOOK_NOW | (crowd->path.complete ? ROUTE_COMPLETE : 0);
        if (fabs(crowd->path.cost - crowd->path.length) > crowd->path.length / 1000)
            body->flags |= ROUTE_PRICED;
        vec2 sought = vec2_sub(plan(goal_point(crowd, body)), plan(body->route.end));
        body->sought = (vec2f){narrow(sought.x), narrow(sought.y)};
        body->nearest = narrow(crowd->path.length);
        body->asked_for = 0;
    } else if (body->flags & (ON_LINK | AT_LINK)) {
        body->flags |= ROUTE_OUTDATED;
    }
    body->flags &= ~(uint32_t)(WANTS_ROUTE | WANTS_DETOUR);
    return SKULK_OK;
}

skulk_status planner_serve(crowd *crowd, double dt, skulk_error *error) {
    double rate = WORK_PER_SECOND + WORK_PER_BODY_SECOND * crowd->awake_count;
    crowd->work_credit = clamp(crowd->work_credit, -rate * LONGEST_DEBT, 0) + rate * dt;
    for (uint32_t turn = 1; crowd->work_credit > 0; turn++) {
        bool urgent = crowd->queues[QUEUE_URGENT].first != NONE;
        bool later = crowd->queues[QUEUE_LATER].first != NONE;
        if (!urgent && !later) break;
        queue_kind kind = !urgent || (later && turn % LATER_TURN == 0) ? QUEUE_LATER : QUEUE_URGENT;
        uint32_t slot = crowd->queues[kind].first;
        if (crowd->bodies[slot].flags & WANTS_ROUTE) TRY(plan_route(crowd, slot, error));
        dequeue(crowd, kind);
    }
    return SKULK_OK;
}
