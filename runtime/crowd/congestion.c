// Finds bottlenecks, counts the walkers who are bound through each, and turns the counts into tolls.
#include "crowd/congestion.h"

#include "crowd/following.h"
#include "crowd/queueing.h"
#include "crowd/routing.h"
#include "planner/planner.h"

/// Each walker is counted once in so many looks, and looks for a quicker way once in the second number.
enum { ROUND_LOOKS = 8, RECHECK_LOOKS = 32 };
/// It takes so many delayed walkers to keep a bottleneck, and so many close neighbours for one to report it.
enum { LEAST_DELAYED = 4, LEAST_NEIGHBOURS = 5 };

/// A walker is delayed at less than this share of its preferred speed.
static const double DELAYED_PACE = 0.4;
/// It reports a corner within the first number of sizes, and minds bottlenecks within the second.
static const double REPORTING_SIZES = 12;
static const double MINDING_SIZES = 100;
/// A gap is at most this many radii wide, and lies within this cosine of square to the route.
static const double WIDEST_RADII = 14;
static const double FACING = 0.5;
/// The arc by which a route rounds a corner lies within this many radii of it.
static const double ARC_RADII = 1.3;
enum { MOST_WALLS_SEEN = 32 };
/// A file that sets off from a queue passes one body for each so many radii that it could have walked.
static const double HEADWAY_RADII = 3.1;
/// A queue has one body in each so many of their radii squared, over half of the ground round a bottleneck.
static const double QUEUE_AREA = 4.5;
/// No way round is looked for to save less than this many sizes.
static const double LEAST_TOLL_SIZES = 15;
/// The queue that a body is bound for already costs it only this share, so that it does not waver.
static const double LOYALTY = 0.65;

static bool is_delayed(const body *body, const presence *presence) {
    if (queueing_waits(&body->queueing)) return true;
    double speed = vec2_dot(vec2_unpack(body->motion.velocity), course_of(presence));
    return body->right_of_way.blocker != NONE && speed < DELAYED_PACE * presence->pace;
}

static bool is_near(const bottleneck *bottleneck, const body *body) {
    double reach = MINDING_SIZES * body->build->size;
    return squared_distance(plan(bottleneck->centre), plan(body->spot.at)) < reach * reach;
}

uint32_t congestion_find_ahead(const crowd *crowd, const body *body) {
    const bottleneck_table *table = &crowd->bottlenecks;
    uint32_t near = 0;
    for (uint32_t i = 0; i < table->count; i++) near |= (uint32_t)is_near(&table->items[i], body) << i;
    if (near == 0) return NONE;

    way way;
    following_way_ahead(crowd, body, &way);
    for (uint32_t leg = 0; leg + 1 < way.count; leg++) {
        for (uint32_t bits = near; bits != 0; bits &= bits - 1) {
            const bottleneck *bottleneck = &table->items[lowest_bit(bits)];
            vec2 centre = plan(bottleneck->centre);
            vec2 nearest = nearest_on_segment(plan(way.points[leg]), plan(way.points[leg + 1]), centre);
            if (vec2_distance(nearest, centre) < bottleneck->radius) return lowest_bit(bits);
        }
    }
    return NONE;
}

void congestion_watch(steering *steering) {
    const body *body = steering->body;
    if (body->schedule.looks % ROUND_LOOKS != 1 || steering->build->radius == 0) return;

    bool may_report = body->neighbours.count >= LEAST_NEIGHBOURS && is_delayed(body, steering->was);
    if (may_report || congestion_find_ahead(steering->crowd, body) != NONE)
        steering->request.flags |= REQUEST_COUNT;
}

/// The walls round a corner of a route.
typedef struct surroundings {
    vec2 corner;
    nav_wall walls[MOST_WALLS_SEEN]; ///< The nearest first.
    uint32_t count;
} surroundings;

/// Finds the wall that the route turns round, and the nearest one across the gap from it. A toll must reach
/// from one to the other, or routes would only crowd round it. False if either is missing.
static bool find_jambs(const surroundings *near, double radius, vec2 across, vec2 jambs[2]) {
    if (near->count == 0) return false;
    jambs[0] = jambs[1] = nearest_on_segment(near->walls[0].from, near->walls[0].to, near->corner);
    if (vec2_distance(jambs[0], near->corner) > 2 * radius) return false;

    double least = INFINITY;
    for (const nav_wall *wall = near->walls; wall < near->walls + near->count; wall++) {
        vec2 span = vec2_sub(nearest_on_segment(wall->from, wall->to, jambs[0]), jambs[0]);
        double width = vec2_length(span);
        if (width < radius || width >= least || vec2_dot(span, across) < FACING * width) continue;
        least = width;
        jambs[1] = vec2_add(jambs[0], span);
    }
    return least < INFINITY;
}

/// Widens a disc until its rim is clear of the arcs round the walls' corners. A route pays a toll where a
/// straight leg enters a disc, so it could else slip in on an arc for nothing.
static double clear_of_corners(const surroundings *near, vec2 centre, double reach, double radius) {
    double margin = ARC_RADII * radius;
    double widest = reach + WIDEST_RADII / 2 * radius;
    for (bool has_grown = true; has_grown && reach < widest;) {
        has_grown = false;
        for (const nav_wall *wall = near->walls; wall < near->walls + near->count; wall++) {
            double distance = vec2_distance(wall->from, centre);
            if (distance + margin <= reach || distance - margin >= reach) continue;
            reach = distance + margin;
            has_grown = true;
        }
    }
    return reach;
}

/// Makes a bottleneck of the gap at the body's next corner, if that is near. Returns its index, or NONE.
static uint32_t report(crowd *crowd, const body *body) {
    bottleneck_table *table = &crowd->bottlenecks;
    const route *route = &body->route;
    const nav_mesh *mesh = body->build->mesh;
    double radius = body->build->radius;
    bool has_corner = route->left > 0 && !route->at_link && body->spot.face != NONE;
    if (table->count == MOST_BOTTLENECKS || !has_corner) return NONE;

    surroundings near = {.corner = route_point(route, route->aim)};
    nav_spot corner = body->spot;
    if (vec2_distance(near.corner, plan(body->spot.at)) > REPORTING_SIZES * radius) return NONE;
    if (!nav_walk(mesh, &corner, near.corner)) return NONE;
    near.count =
        nav_walls_near_priced(mesh, corner, WIDEST_RADII * radius, NULL, 0, near.walls, MOST_WALLS_SEEN);

    vec2 jambs[2];
    if (!find_jambs(&near, radius, following_find_gap(crowd, body).across, jambs)) return NONE;
    double width = vec2_distance(jambs[0], jambs[1]);
    vec2 middle = vec2_scale(vec2_add(jambs[0], jambs[1]), 0.5);
    table->items[table->count] = (bottleneck){
        .centre = {middle.x, middle.y, corner.at.z},
        .radius = narrow(clear_of_corners(&near, middle, width / 2, radius)),
        .toll_per_body = narrow(HEADWAY_RADII * radius / greater(floor(width / (2 * radius)), 1)),
        .current = {.delayed = LEAST_DELAYED},
    };
    return table->count++;
}

/// What it costs the body to wait for those who are nearer to a bottleneck than it is.
static double toll_for(const bottleneck *bottleneck, const body *body) {
    double radius = body->build->size;
    double ground = PI / 2 * squared_distance(plan(bottleneck->centre), plan(body->spot.at));
    return bottleneck->toll_per_body *
           lesser(bottleneck->last.bound, ground / (QUEUE_AREA * radius * radius));
}

static bool is_worth_avoiding(const bottleneck *bottleneck, const body *body) {
    return is_near(bottleneck, body) && toll_for(bottleneck, body) >= LEAST_TOLL_SIZES * body->build->size;
}

void congestion_count(crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    if (!has_order(body) || !routing_has_route(body) || is_on_link(body)) return;
    uint32_t index = congestion_find_ahead(crowd, body);
    if (index == NONE) index = report(crowd, body);
    if (index == NONE) return;

    bottleneck *bottleneck = &crowd->bottlenecks.items[index];
    head_count *count = &bottleneck->current;
    if (count->bound < UINT16_MAX) count->bound++;
    if (count->delayed < UINT16_MAX && is_delayed(body, &crowd->now[slot])) count->delayed++;

    // Slots take turns, or a whole queue would leave for the other door at once.
    bool is_its_turn = (body->schedule.looks / ROUND_LOOKS + slot) % (RECHECK_LOOKS / ROUND_LOOKS) == 0;
    bool can_choose = body->order.kind == ORDER_GO_TO && routing_is_final(body);
    if (is_its_turn && can_choose && is_worth_avoiding(bottleneck, body))
        planner_ask(crowd->planner, slot, NEED_RECHECK);
}

void congestion_step(bottleneck_table *table, double dt) {
    table->round_age += (float)dt;
    if (table->round_age < ROUND_LOOKS * LOOK_SECONDS) return;
    table->round_age = 0;

    uint8_t kept = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        bottleneck bottleneck = table->items[i];
        if (bottleneck.current.delayed < LEAST_DELAYED) continue;
        bottleneck.last = bottleneck.current;
        bottleneck.current = (head_count){0};
        table->items[kept++] = bottleneck;
    }
    table->count = kept;
}

void congestion_add_tolls(const crowd *crowd, uint32_t slot, plan_query *query) {
    const body *body = &crowd->bodies[slot];
    if (body->order.kind != ORDER_GO_TO || body->build->radius == 0) return;

    uint32_t own = congestion_find_ahead(crowd, body);
    for (uint32_t i = 0; i < crowd->bottlenecks.count && query->disc_count < PLAN_MOST_DISCS; i++) {
        const bottleneck *bottleneck = &crowd->bottlenecks.items[i];
        if (!is_worth_avoiding(bottleneck, body)) continue;

        double toll = toll_for(bottleneck, body) * (i == own ? LOYALTY : 1);
        query->discs[query->disc_count++] = (plan_disc){bottleneck->centre, bottleneck->radius, toll};
    }
}
