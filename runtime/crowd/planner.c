#include "crowd/planner.h"

#include "base/error.h"
#include "crowd/goal.h"

/// Search nodes for each second of play: so many in any case, and more for each body that is awake, so that
/// planning keeps its share of a step whatever the size of the crowd.
static const double WORK_PER_SECOND = 150000;
static const double WORK_PER_BODY_SECOND = 45;
/// What a search costs besides its nodes.
static const double WORK_PER_SEARCH = 10;
/// One vast search holds up the others for no longer than this many seconds.
static const double LONGEST_DEBT = 0.1;
/// A chaser further than this many sizes from its target plans to the target's beacon, which it first moves
/// if that is off by more than this share of the distance.
static const double BEACON_SIZES = 40;
static const double BEACON_SHARE = 0.1;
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

nav_query planner_query(const body *body, vec3 to) {
    const body_build *build = body->build;
    return (nav_query){
        .from = body->spot, .to = to, .prices = build->prices, .price_count = build->price_count};
}

/// The answer for a body that has no floor to walk on: a path that ends where it starts.
static skulk_status stay_put(crowd *crowd, vec3 at, skulk_error *error) {
    crowd->path.corners.count = 0;
    crowd->path.complete = false;
    crowd->path.length = crowd->path.cost = 0;
    crowd->path.work = 0;
    if (!array_push(crowd->memory, &crowd->path.corners, (nav_corner){at, NONE}))
        return error_no_memory(error);
    return SKULK_OK;
}

skulk_status planner_find(crowd *crowd, const body *body, nav_query query, skulk_error *error) {
    TRY(nav_mesh_acquire(crowd->nav, body->build->radius, &query.mesh, error));

    // A point with no radius keeps its face, which says on which side of a thin wall it is.
    bool has_face = query.mesh == body->build->mesh && query.from.at.x == body->spot.at.x &&
                    query.from.at.y == body->spot.at.y;
    bool has_floor = has_face || nav_snap(query.mesh, query.from.at, &query.from);
    skulk_status status = has_floor ? nav_find_path(crowd->nav, &query, &crowd->path, error)
                                    : stay_put(crowd, query.from.at, error);
    nav_mesh_release(crowd->nav, query.mesh);
    return status;
}

skulk_status planner_run(crowd *crowd, const body *body, const nav_query *query, skulk_error *error) {
    TRY(planner_find(crowd, body, *query, error));
    crowd->work_credit -= crowd->path.work + WORK_PER_SEARCH;
    return SKULK_OK;
}

skulk_status planner_search(crowd *crowd, const body *body, vec3 to, skulk_error *error) {
    nav_query query = planner_query(body, to);
    return planner_run(crowd, body, &query, error);
}

static vec3 point_to_seek(crowd *crowd, const body *body) {
    vec3 goal = goal_point(crowd, body);
    if (!is_chase(&body->order)) return goal;
    double distance = vec2_distance(plan(goal), plan(body->spot.at));
    // One that could not reach a beacon may yet reach the target.
    if (distance < BEACON_SIZES * body->build->size || body->flags & SEEKS_EXACTLY) return goal;
    beacon *beacon = &crowd->beacons[body->order.target % COUNT_OF(crowd->beacons)];
    double off = vec2_distance(plan(goal), plan(beacon->at)) + fabs(goal.z - beacon->at.z);
    if (beacon->target != body->order.target || off > BEACON_SHARE * distance)
        *beacon = (struct beacon){goal, body->order.target};
    return beacon->at;
}

static skulk_status find_path(crowd *crowd, uint32_t slot, vec3 to, bool *is_detour, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    if (body->spot.face == NONE) return stay_put(crowd, body->spot.at, error);
    if (body->order.kind == ORDER_FLEE) return roam_flee(crowd, body, error);
    if (body->order.kind == ORDER_WANDER && !(body->flags & POINT_CHOSEN))
        return roam_wander(crowd, body, error);
    if (body->flags & (WANTS_DETOUR | ON_DETOUR)) TRY(detour_search(crowd, slot, to, is_detour, error));
    return *is_detour ? SKULK_OK : planner_search(crowd, body, to, error);
}

static skulk_status plan_route(crowd *crowd, uint32_t slot, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    const nav_path *path = &crowd->path;
    vec3 goal = point_to_seek(crowd, body);
    bool is_detour = false;
    TRY(find_path(crowd, slot, goal, &is_detour, error));
    if (!route_set(crowd->memory, &crowd->routes, &body->route, path, body->build))
        return error_no_memory(error);
    bool starts_over =
        is_detour || body->flags & (ROUTE_OUTDATED | ON_DETOUR) || body->order.kind != ORDER_GO_TO;
    body_take_route(body, !(body->flags & HAS_ROUTE), starts_over);
    body->flags &= ~(uint32_t)(ROUTE_FLAGS | SEEKS_EXACTLY);
    body->flags |= HAS_ROUTE | (path->complete ? ROUTE_COMPLETE : 0) | (is_detour ? ON_DETOUR : 0);
    if (fabs(path->cost - path->length) > path->length / 1000) body->flags |= ROUTE_PRICED;
    if (body->order.kind == ORDER_WANDER) goal = body->order.point;
    body->sought = (vec2f){narrow(goal.x - body->route.end.x), narrow(goal.y - body->route.end.y)};

    return SKULK_OK;
}

static skulk_status serve(crowd *crowd, uint32_t slot, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    if (!(body->flags & WANTS_ROUTE)) return SKULK_OK;
    // One that is crossing a link asks again when it lands.
    if (is_on_link(body))
        body->flags |= ROUTE_OUTDATED;
    else if (has_order(body) && !goal_is_gone(crowd, body))
        TRY(plan_route(crowd, slot, error));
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
        TRY(serve(crowd, crowd->queues[kind].first, error));
        dequeue(crowd, kind);
    }
    return SKULK_OK;
}

void planner_start(crowd *crowd) {
    crowd->routes.unused = NONE;
    for (size_t i = 0; i < COUNT_OF(crowd->beacons); i++) crowd->beacons[i].target = NONE;
    for (int kind = 0; kind < QUEUE_KINDS; kind++) crowd->queues[kind].first = NONE;
}

void planner_end(crowd *crowd) {
    array_free(crowd->memory, &crowd->routes.blocks);
    array_free(crowd->memory, &crowd->path.corners);
}

/// Some hundredths of a second.
enum { PREPARING_WORK = 30000000 };

void planner_prepare(crowd *crowd, const body_build *build) {
    if (crowd->time > 0 || crowd->prepared_count == COUNT_OF(crowd->prepared_radii)) return;
    for (uint32_t i = 0; i < crowd->prepared_count; i++)
        if (crowd->prepared_radii[i] == build->radius) return;
    crowd->prepared_radii[crowd->prepared_count++] = build->radius;
    // It changes no result, so failing is no matter.
    nav_mesh *mesh;
    if (nav_mesh_acquire(crowd->nav, build->radius, &mesh, NULL) != SKULK_OK) return;
    nav_prepare(crowd->nav, mesh, PREPARING_WORK, NULL);
    nav_mesh_release(crowd->nav, mesh);
}

uint32_t crowd_path(crowd *crowd, uint32_t slot, vec3 *corners, uint32_t most) {
    const body *body = &crowd->bodies[slot];
    if (!(body->flags & HAS_ROUTE)) return 0;
    uint32_t count = 0;
    for (uint32_t left = body->route.left + 1U; left-- > 0; count++)
        if (count < most) corners[count] = route_corner(&crowd->routes, &body->route, left);
    if (!body->route.is_part || !has_order(body) || body->order.kind == ORDER_FLEE ||
        goal_is_gone(crowd, body))
        return count;
    // The rest is not kept, so it is found again, and not charged for. Without memory it is left out.
    nav_query query = planner_query(body, goal_point(crowd, body));
    query.from.at = body->route.end;
    if (planner_find(crowd, body, query, NULL) != SKULK_OK) return count;
    for (uint32_t i = 1; i < crowd->path.corners.count; i++, count++)
        if (count < most) corners[count] = crowd->path.corners.items[i].at;
    return count;
}
