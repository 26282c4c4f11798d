// Following a route: rounding its corners, finding it again after giving way, and crossing its links.
#include "crowd/walker.h"

/// Within this many sizes of a corner, a body that is past it turns for the next without checking the way.
static const double CORNER_SIZES = 1;
/// A body that has lost sight of its corner heads for the leg that it left, this many sizes further on.
static const double REJOIN_SIZES[] = {6, 2, 0};
static const double SIGHT_SLACK = 0.02;
/// A body that has strayed, but has met no wall, checks its route in one of so many looks.
enum { CHECK_LOOKS = 8 };
/// It asks for the next part of a long path this many seconds before it must have it.
static const double NOTICE_SECONDS = 1;
/// From this many sizes before a corner, its course leans toward the point this many sizes beyond it; at the
/// corner, by this weight.
static const double BEND_SIZES = 8;
static const double BEND_BEYOND = 4;
static const double BEND_WEIGHT = 1.2;

static bool has_reached(const walker *walker, nav_spot spot, vec3 to, double slack) {
    if (vec2_square(vec2_sub(plan(spot.at), plan(to))) > slack * slack) return false;
    return is_ground(to.z) || fabs(spot.at.z - to.z) <= walker->build->headroom;
}

bool follow_sees(const walker *walker, vec3 to, double slack) {
    nav_spot spot = walker->body->spot;
    if (spot.face == NONE) return false;
    disc_walk(&walker->build->disc, &spot, plan(to));
    return has_reached(walker, spot, to, slack);
}

bool follow_may_cut(const walker *walker, vec3 to, double slack) {
    const body_build *build = walker->build;
    nav_spot spot = walker->body->spot;
    if (spot.face == NONE) return false;
    disc_walk_even(&build->disc, &spot, plan(to));
    return has_reached(walker, spot, to, slack);
}

static bool sees_corner(const walker *walker, uint32_t left) {
    return follow_sees(walker, route_corner(&walker->crowd->routes, &walker->body->route, left),
                       SIGHT_SLACK * walker->build->size);
}

static bool is_past_corner(const route *route, vec2 at) {
    return route->left > 0 && !route->at_link &&
           vec2_dot(vec2_sub(at, route_point(route, route->aim)), vec2_unpack(route->past)) >= 0;
}

static void advance(walker *walker) {
    route_advance(&walker->crowd->routes, &walker->body->route, walker->build);
    walker->body->flags &= ~(uint32_t)REJOINING;
}

static bool rejoin(walker *walker) {
    body *body = walker->body;
    const route *route = &body->route;
    vec2 from = route_point(route, route->behind), leg = vec2_sub(route_point(route, route->aim), from);
    double length = vec2_length(leg), size = walker->build->size;
    vec2 way = vec2_unit_or(leg, (vec2){0, 0});
    double abreast = vec2_dot(vec2_sub(plan(body->spot.at), from), way);
    for (size_t i = 0; i < COUNT_OF(REJOIN_SIZES); i++) {
        vec2 point = vec2_along(from, way, clamp(abreast + REJOIN_SIZES[i] * size, 0, length));
        if (vec2_distance(point, plan(body->spot.at)) < size / 4 ||
            !follow_sees(walker, (vec3){point.x, point.y, SKULK_GROUND}, SIGHT_SLACK * size))
            continue;
        body->waypoint = vec2_pack(vec2_sub(point, plan(route->end)));
        body->flags = (body->flags & ~(uint32_t)(BERTHING | WEDGING)) | REJOINING | STRAYED;
        return true;
    }
    return false;
}

/// Those who converge on a door from all sides go the same way, though they face each other now.
static vec2 find_bend(const walker *walker) {
    const body *body = walker->body;
    const route *route = &body->route;
    if (!(body->flags & HAS_ROUTE) || route->left == 0) return (vec2){0, 0};
    vec2 corner = route_point(route, route->aim), to = corner;
    double size = walker->build->size,
           nearness = 1 - vec2_distance(corner, walker->was->at) / (BEND_SIZES * size);
    if (nearness <= 0) return (vec2){0, 0};
    double left = BEND_BEYOND * size;
    for (uint32_t next = route->left; next-- > 0 && left > 0;) {
        vec2 leg = vec2_sub(plan(route_corner(&walker->crowd->routes, route, next)), to);
        to = vec2_add(to, vec2_at_most(leg, left));
        left -= vec2_length(leg);
    }
    return vec2_scale(vec2_unit_or(vec2_sub(to, corner), (vec2){0, 0}), BEND_WEIGHT * nearness);
}

/// Late enough that the next part is new, and early enough that it need not slow for the end of this one.
static bool needs_next_part(const walker *walker) {
    const route *route = &walker->body->route;
    const body_build *build = walker->build;
    if (!route->is_part || route->left > ROUTE_CORNERS / 2 || route_has_link(&walker->crowd->routes, route))
        return false;
    return route_length(route, walker->was->at) <
           build->speed * (build->speed / build->acceleration + NOTICE_SECONDS) + build->size;
}

void follow_review(walker *walker) {
    body *body = walker->body;
    route *route = &body->route;
    if (needs_next_part(walker)) walker_ask_route(walker);
    body->bend = vec2_pack(find_bend(walker));
    if (!(body->flags & STRAYED) || body->flags & (DIRECT | SETTLED)) return;
    if (!(body->flags & (BUMPED | REJOINING)) && body->looks % CHECK_LOOKS != 0 &&
        !is_past_corner(route, plan(body->spot.at)))
        return;
    body->flags &= ~(uint32_t)(STRAYED | BUMPED | REJOINING);
    bool in_sight = false;
    while (is_past_corner(route, plan(body->spot.at)) && sees_corner(walker, route->left - 1U)) {
        advance(walker);
        in_sight = true;
    }
    if (in_sight || body->flags & BERTHING || sees_corner(walker, route->left)) return;
    if (!rejoin(walker)) walker_ask_route(walker);
}

static bool is_played(const walker *walker) {
    return nav_link_action(walker->crowd->nav, route_link(&walker->crowd->routes, &walker->body->route)) !=
           NULL;
}

static void start_link(walker *walker) {
    body *body = walker->body;
    if (is_played(walker)) {
        body->flags |= AT_LINK;
        walker_report(walker, REPORT_AT_LINK);
    } else {
        advance(walker);
        body->flags |= ON_LINK;
    }
}

/// Goes past the corners that the body has rounded. False if it must wait at a link.
static bool pass_corners(walker *walker) {
    body *body = walker->body;
    route *route = &body->route;
    double size = walker->build->size, speed = vec2_length(vec2_unpack(body->velocity));
    while (route->left > 0) {
        double square = vec2_square(vec2_sub(route_point(route, route->aim), plan(body->spot.at)));
        double stride = speed * (!route->at_link ? BEAT_SECONDS : walker->dt);
        double near = stride + CORNER_SIZES * size, touching = stride + size / 1000;
        if (square > 4 * near * near) break;
        if (route->at_link) {
            // A crowd can keep a body from the very spot.
            double enough = stride + size * lesser(0.1 + 2 * body->stalled, 2);
            if (square > enough * enough || body->flags & ROUTE_OUTDATED) break;
            start_link(walker);
            return !(body->flags & AT_LINK);
        }
        if (square > touching * touching &&
            !(square <= near * near && is_past_corner(route, plan(body->spot.at))))
            break;
        advance(walker);
        body->flags |= STRAYED;
    }
    return true;
}

wish follow_wish(walker *walker, double short_by) {
    body *body = walker->body;
    const route *route = &body->route;
    if (!pass_corners(walker)) return (wish){.left = INFINITY};
    vec2 offset = vec2_sub(route_point(route, route->aim), walker->was->at);
    if (walker->was->flags & DRIVEN && route->left > 0 && !(body->flags & ON_LINK))
        offset = vec2_sub(route_point(route, route->aim), plan(body->spot.at));
    double distance = vec2_length(offset), speed = walker->build->speed;
    wish wish = {.direction = distance > 0 ? vec2_scale(offset, 1 / distance) : vec2_unpack(body->facing),
                 .left = distance + route->beyond - short_by};
    wish.stops = wish.left <= distance;
    wish.straight = greater(lesser(distance, wish.left), 0);
    double braking = speed * speed / walker->build->acceleration + speed * BEAT_SECONDS;
    if (wish.left < braking) speed = lesser(speed, braking_speed(walker, wish.left));
    if (distance < braking && route->left > 0) {
        bool halts = route->at_link && (body->flags & ROUTE_OUTDATED || is_played(walker));
        double turn = halts ? 0 : route->turn_speed, slowing = braking_speed(walker, distance);
        speed = lesser(speed, sqrt(turn * turn + slowing * slowing));
    }
    wish.speed = speed;
    if (body->flags & (REJOINING | BERTHING)) {
        offset = vec2_sub(route_point(route, body->waypoint), walker->was->at);
        wish.direction = vec2_unit_or(offset, wish.direction);
        wish.straight = vec2_length(offset);
        wish.stops = false;
        if (wish.straight <= speed * BEAT_SECONDS) body->flags |= LOOK_NOW;
    }
    return wish;
}

vec3 follow_cross_link(walker *walker) {
    body *body = walker->body;
    const body_build *build = walker->build;
    bool driven = walker->was->flags & DRIVEN;
    vec3 from = driven ? presence_point(walker->was) : body->spot.at;
    vec3 to = route_corner(&walker->crowd->routes, &body->route, body->route.left);
    vec3 way = {to.x - from.x, to.y - from.y, to.z - from.z};
    double distance = sqrt(vec2_square(plan(way)) + way.z * way.z);
    double speed = driven
                       ? build->speed
                       : lesser(sqrt(vec2_square(vec2_unpack(body->velocity)) + body->climb * body->climb) +
                                    build->acceleration * walker->dt,
                                build->speed);
    double share = distance > speed * walker->dt ? speed * walker->dt / distance : 1;
    if (!driven)
        body->spot.at = (vec3){from.x + way.x * share, from.y + way.y * share, from.z + way.z * share};
    if (share == 1 || (driven && distance <= build->size)) {
        if (!driven && !nav_snap(build->mesh, to, &body->spot)) body->spot.face = NONE;
        body->flags = (body->flags & ~(uint32_t)ON_LINK) | NEWCOMER | LOOK_NOW | STRAYED;
        if (body->flags & ROUTE_OUTDATED) walker_ask_route(walker);
    }
    double rate = distance > 0 ? speed / distance : 0;
    return (vec3){way.x * rate, way.y * rate, way.z * rate};
}
