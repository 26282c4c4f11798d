// Steers a body from corner to corner of its route.
#include "crowd/following.h"

#include "crowd/crossing.h"
#include "crowd/routing.h"
#include "crowd/schedule.h"

/// Within this many sizes of a corner, a body that is past it turns for the next without checking the way.
static const double CORNER_SIZES = 1;
/// A body that has lost sight of its corner heads for the leg that it left, this many sizes further on.
static const double REJOIN_SIZES[] = {6, 2, 0};
/// It asks for a new route instead once it has been stuck for this many seconds.
static const double REJOINING_SECONDS = 0.3;
/// A walk that ends within this many sizes of a corner has reached it.
static const double SIGHT_SLACK = 0.02;
/// It asks for the next part of a long path this many seconds before it must have it.
static const double NOTICE_SECONDS = 1;
/// From BEND_SIZES before a corner, its course leans toward the point BEND_BEYOND sizes past it. At the
/// corner, it does so by BEND_WEIGHT.
static const double BEND_SIZES = 8;
static const double BEND_BEYOND = 4;
static const double BEND_WEIGHT = 1.2;

/// A body swings at most this many sizes wide of a corner, and starts to from this many sizes away.
static const double WIDEST_SWING = 12;
static const double SWING_SIZES = 40;
/// A gap that leaves the centre no more than NARROW_SIZES is filled without swinging. Of what a wider one
/// leaves beyond that, a body may use WIDTH_GAIN times as much.
static const double NARROW_SIZES = 3.2;
static const double WIDTH_GAIN = 1.2;
/// That holds for those who come straight at it. From this much of a turn on, they all need to swing.
static const double SHARP_TURN = 0.17;
/// A body sees little of its stream, so it takes itself for this many times as far across as those in sight
/// say.
static const double PLACE_GAIN = 2.5;
/// Each size of swing adds this share to the speed at which the body takes the corner.
static const double SWING_SPEED = 0.6;
/// The sine of the greatest angle by which it heads wide.
static const double STEEPEST_SWING = 0.97;
/// It turns for the next corner once the way there misses this one by this share of its swing.
static const double PASSING_SWING = 0.9;
/// Others walk in the same stream if their courses are within this cosine.
static const double STREAM_COSINE = 0.3;
/// It takes so many in sight to make a stream, and so many for it to use the whole width.
enum { THIN_STREAM = 3, FULL_STREAM = 9 };
/// The share of the way to its new swing that a body goes at each far look.
static const double SWING_EASING = 0.3;

/// A body that has strayed, but has met no wall, checks its route in one of so many looks.
enum { CHECK_LOOKS = 8 };
/// Among others, it checks only as far as it walks in so many seconds.
static const double CHECKED_SECONDS = 2;

static bool has_reached(const steering *steering, nav_spot spot, vec3 to, double slack) {
    if (squared_distance(plan(spot.at), plan(to)) > slack * slack) return false;
    return is_ground(to.z) || fabs(spot.at.z - to.z) <= steering->build->headroom + slack;
}

bool following_sees(const steering *steering, vec3 to, double slack) {
    nav_spot spot = steering->body->spot;
    if (spot.face == NONE) return false;
    disc_walk(&steering->build->disc, &spot, plan(to));
    return has_reached(steering, spot, to, slack);
}

bool following_may_cut(const steering *steering, vec3 to, double slack) {
    nav_spot spot = steering->body->spot;
    if (spot.face == NONE) return false;
    disc_walk_even(&steering->build->disc, &spot, plan(to));
    return has_reached(steering, spot, to, slack);
}

/// The corner that is ahead when `left` remain.
static vec3 corner_at(const steering *steering, uint32_t left) {
    return route_corner(&steering->crowd->routes, &steering->body->route, left);
}

static bool sees_corner(const steering *steering, uint32_t left) {
    return following_sees(steering, corner_at(steering, left), SIGHT_SLACK * steering->build->size);
}

/// Whether the body can turn for the next corner: it is outside the line of the next leg by its swing, or it
/// has drawn level with the corner.
static bool is_past_corner(const steering *steering) {
    const body *body = steering->body;
    const route *route = &body->route;
    if (route->left == 0 || route->at_link) return false;

    vec2 corner = route_point(route, route->aim);
    vec2 offset = vec2_sub(plan(body->spot.at), corner);
    double swing = body->following.swing;
    if (vec2_dot(offset, vec2_unpack(route->past)) >= PASSING_SWING * swing) return true;

    // One that swings wide goes on round the corner until it heads the way of the next leg.
    vec2 leg_in = vec2_sub(vec2_unpack(route->aim), vec2_unpack(route->behind));
    if (swing == 0) return vec2_dot(offset, leg_in) > 0;
    return vec2_dot(offset, vec2_sub(plan(corner_at(steering, route->left - 1U)), corner)) > 0;
}

void following_advance(const crowd *crowd, body *body) {
    ASSERT(body->route.left > 0);
    route_advance(&crowd->routes, &body->route, body->build);
    body->following.is_rejoining = false;
}

/// Heads for a point of the leg that the body has left, if it can see one.
static bool rejoin(steering *steering) {
    body *body = steering->body;
    const route *route = &body->route;
    double size = steering->build->size;
    vec2 from = route_point(route, route->behind);
    vec2 leg = vec2_sub(route_point(route, route->aim), from);
    vec2 along = vec2_unit_or(leg, (vec2){0, 0});
    double abreast = vec2_dot(vec2_sub(plan(body->spot.at), from), along);

    for (size_t i = 0; i < COUNT_OF(REJOIN_SIZES); i++) {
        vec2 point = vec2_along(from, along, clamp(abreast + REJOIN_SIZES[i] * size, 0, vec2_length(leg)));
        if (vec2_distance(point, plan(body->spot.at)) < size / 4) continue;
        if (!following_sees(steering, (vec3){point.x, point.y, SKULK_GROUND}, SIGHT_SLACK * size)) continue;

        body->following.waypoint = vec2_pack(vec2_sub(point, plan(route->end)));
        body->following.is_rejoining = body->following.has_strayed = true;
        return true;
    }
    return false;
}

/// The unit vector from the corner ahead to the point of the route that is `distance` beyond it.
static vec2 direction_beyond(const crowd *crowd, const body *body, double distance) {
    const route *route = &body->route;
    vec2 corner = route_point(route, route->aim);
    vec2 to = corner;
    for (uint32_t next = route->left; next-- > 0 && distance > 0;) {
        vec2 leg = vec2_sub(plan(route_corner(&crowd->routes, route, next)), to);
        to = vec2_add(to, vec2_at_most(leg, distance));
        distance -= vec2_length(leg);
    }
    return vec2_unit_or(vec2_sub(to, corner), (vec2){0, 0});
}

/// Those who converge on a door from all sides go the same way, though they face each other now.
static vec2 find_bend(const steering *steering) {
    const route *route = &steering->body->route;
    if (route->left == 0) return (vec2){0, 0};

    double size = steering->build->size;
    double nearness =
        1 - vec2_distance(route_point(route, route->aim), steering->was->at) / (BEND_SIZES * size);
    if (nearness <= 0) return (vec2){0, 0};
    return vec2_scale(direction_beyond(steering->crowd, steering->body, BEND_BEYOND * size),
                      BEND_WEIGHT * nearness);
}

/// Late enough that the next part is new, and early enough that the body need not slow for the end of this
/// one.
static bool needs_next_part(const steering *steering) {
    const route *route = &steering->body->route;
    const body_build *build = steering->build;
    if (!route->is_part || route->left > ROUTE_CORNERS / 2) return false;
    if (route_has_link(route)) return false;

    double notice = build->speed * (build->speed / build->acceleration + NOTICE_SECONDS) + build->size;
    return route_length(route, steering->was->at) < notice;
}

/// Whether the way to the corner ahead is clear. One that is among others will stray and check again soon, so
/// it looks only as far as it could walk until well after then.
static bool sees_way_on(steering *steering) {
    body *body = steering->body;
    double range = CHECKED_SECONDS * steering->build->speed;
    vec2 offset = vec2_sub(route_point(&body->route, body->route.aim), plan(body->spot.at));
    if (body->neighbours.count == 0 || vec2_square(offset) <= range * range)
        return sees_corner(steering, body->route.left);

    vec2 to = vec2_add(plan(body->spot.at), vec2_at_most(offset, range));
    body->following.has_strayed = true;
    return following_sees(steering, (vec3){to.x, to.y, SKULK_GROUND}, SIGHT_SLACK * steering->build->size);
}

void following_review(steering *steering) {
    body *body = steering->body;
    following *following = &body->following;
    const route *route = &body->route;
    if (needs_next_part(steering)) routing_request_next_part(steering);
    following->bend = vec2_pack(find_bend(steering));
    if (!following->has_strayed || following->is_direct || body->arrival.state == ARRIVAL_SETTLED) return;

    bool is_urgent = following->has_bumped || following->is_rejoining || is_past_corner(steering);
    if (!is_urgent && body->schedule.looks % CHECK_LOOKS != 0) return;
    following->has_strayed = following->has_bumped = following->is_rejoining = false;

    bool is_in_sight = body->arrival.state == ARRIVAL_CIRCLING;
    while (is_past_corner(steering) && sees_corner(steering, route->left - 1U)) {
        following_advance(steering->crowd, body);
        is_in_sight = true;
    }
    if (is_in_sight || (is_urgent ? sees_corner(steering, route->left) : sees_way_on(steering))) return;

    // In a crush, the way back to the leg runs across the stream, so a new route does better.
    if (!rejoin(steering) || body->progress.stuck_time > REJOINING_SECONDS) routing_request(steering);
}

/// 1 if the route turns right at the corner ahead, so that its outside is on the left; else -1.
static double outside_of_turn(const crowd *crowd, const route *route) {
    vec2 next =
        vec2_sub(plan(route_corner(&crowd->routes, route, route->left - 1U)), route_point(route, route->aim));
    return vec2_cross(next, vec2_unpack(route->past)) > 0 ? 1 : -1;
}

gap following_find_gap(const crowd *crowd, const body *body) {
    const body_build *build = body->build;
    const route *route = &body->route;
    ASSERT(route->left > 0);
    nav_spot corner = body->spot;
    nav_walk(build->mesh, &corner, route_point(route, route->aim));

    // The turn may be round the end of a wall, so it is measured on the way in, in the middle and on the way
    // out.
    vec2 in = vec2_unit_or(vec2_sub(plan(corner.at), plan(body->spot.at)), (vec2){1, 0});
    vec2 out = direction_beyond(crowd, body, BEND_BEYOND * build->size);
    const vec2 headings[] = {vec2_unit_or(vec2_add(in, out), in), in, out};
    double outside = outside_of_turn(crowd, route);

    gap gap = {.width = WIDEST_SWING * build->size, .turn = 1 - greater(vec2_dot(in, out), 0)};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        // The corner may be the first of an arc, and still outside a door.
        if (i + 1 == COUNT_OF(headings))
            disc_slide(&build->disc, &corner, vec2_along(plan(corner.at), out, CORNER_SIZES * build->size));

        nav_spot spot = corner;
        vec2 across = vec2_scale(vec2_left(headings[i]), outside);
        if (disc_walk(&build->disc, &spot, vec2_along(plan(corner.at), across, gap.width)) && i > 0) continue;
        gap.across = across;
        gap.width = vec2_distance(plan(spot.at), plan(corner.at));
    }
    return gap;
}

/// The share of the width at which a body rounds the corner ahead. It keeps its place across its stream.
static double place_in_stream(const steering *steering, const view *view, double outside) {
    vec2 course = course_of(steering->was);
    int inside_count = 0;
    int count = 0;
    for (uint32_t i = 0; i < view->count; i++) {
        const presence *other = &steering->crowd->now[view->seen[i].slot];
        if (!(other->flags & WALKING) || vec2_dot(course_of(other), course) < STREAM_COSINE) continue;
        count++;
        inside_count += outside * vec2_cross(course, vec2_unpack(view->seen[i].offset)) < 0;
    }

    // With others coming the other way, keeping right matters more; and at a lane, making for its mouth.
    const body *body = steering->body;
    if (count < THIN_STREAM || body->right_of_way.traffic > 0 || body->queueing.state != QUEUEING_NONE)
        return 0;
    return inside_count / (double)(count > FULL_STREAM ? count : FULL_STREAM);
}

void following_spread(steering *steering, const view *view) {
    following *following = &steering->body->following;
    const route *route = &steering->body->route;

    // One that nobody holds up, in a thin crowd, has no reason to leave its shortest path.
    bool is_held_up = view->count >= THIN_STREAM && steering->body->right_of_way.blocker != NONE;
    if (!is_held_up && following->swing == 0 && view->count < FULL_STREAM) return;

    double size = steering->build->size;
    double wanted = 0;
    bool has_turn = route->left > 0 && !route->at_link && steering->body->spot.face != NONE;
    if (has_turn && vec2_distance(route_point(route, route->aim), steering->was->at) < SWING_SIZES * size) {
        double outside = outside_of_turn(steering->crowd, &steering->body->route);
        double share = place_in_stream(steering, view, outside);
        if (share > 0) {
            gap gap = following_find_gap(steering->crowd, steering->body);
            double narrow_width = NARROW_SIZES * size * greater(1 - gap.turn / SHARP_TURN, 0);
            double width = lesser(gap.width, WIDTH_GAIN * greater(gap.width - narrow_width, 0));
            following->swing = (float)lesser(following->swing, width);
            wanted = lesser(PLACE_GAIN * share, 1) * width;
        }
    }

    following->swing = narrow(following->swing + SWING_EASING * (wanted - following->swing));
    if (following->swing < size / 10 && wanted == 0) following->swing = 0;
    if (following->swing > 0) following->has_strayed = true;
}

/// Goes past the corners that the body has rounded.
static void pass_corners(steering *steering) {
    body *body = steering->body;
    const route *route = &body->route;
    double size = steering->build->size;
    double stride = vec2_length(vec2_unpack(body->motion.velocity)) * DECISION_SECONDS;
    double touching = stride + size / 1000;
    double near = stride + CORNER_SIZES * size;

    while (route->left > 0 && !route->at_link) {
        double square = squared_distance(route_point(route, route->aim), plan(body->spot.at));
        if (square > near * near) return;
        if (square > touching * touching && !is_past_corner(steering)) return;
        following_advance(steering->crowd, body);
        body->following.has_strayed = true;
    }
}

/// Turns the direction to the corner ahead, which is `distance` away, so as to miss it by the body's swing.
static vec2 swing_wide(const steering *steering, vec2 direction, double distance) {
    double sine = lesser(steering->body->following.swing / distance, STEEPEST_SWING);
    return vec2_turn(direction, (vec2){sqrt(1 - sine * sine),
                                       outside_of_turn(steering->crowd, &steering->body->route) * sine});
}

/// Whether the body is moving across the line to the corner ahead too fast to come over the corner itself. If
/// it kept its speed, it would circle round that for ever.
static bool would_miss(const steering *steering, double distance) {
    const body *body = steering->body;
    vec2 toward =
        vec2_unit_or(vec2_sub(route_point(&body->route, body->route.aim), steering->was->at), (vec2){1, 0});
    vec2 velocity = vec2_seen(vec2_unpack(body->motion.velocity), toward);
    return velocity.x < 0 ||
           4 * fabs(velocity.y) * vec2_length(velocity) > steering->build->acceleration * distance;
}

bool following_passes(const body *body) {
    bool ends_on_goal = routing_is_final(body) && routing_is_complete(body) && !body->route.is_part;
    return body->build->traits.passes && body->order.kind == ORDER_GO_TO && ends_on_goal;
}

/// The speed at which the body can still stop at the route's end, and take the corner that is `distance`
/// ahead.
static double safe_speed(const steering *steering, double distance, double left) {
    const route *route = &steering->body->route;
    double speed = steering->build->speed;
    double braking = speed * speed / steering->build->acceleration + speed * DECISION_SECONDS;
    bool brakes = left < braking && (!following_passes(steering->body) || would_miss(steering, distance));
    if (brakes) speed = lesser(speed, braking_speed(steering, left));
    if (distance >= braking || route->left == 0) return speed;

    // A wider turn can be taken faster.
    double turn =
        route->turn_speed * (1 + SWING_SPEED * steering->body->following.swing / steering->build->size);
    if (route->at_link && (crossing_must_halt(steering) || would_miss(steering, distance))) turn = 0;
    double slowing = braking_speed(steering, distance);
    return lesser(speed, sqrt(turn * turn + slowing * slowing));
}

preference following_prefer(steering *steering, double short_by) {
    body *body = steering->body;
    const route *route = &body->route;
    pass_corners(steering);
    if (route->at_link && crossing_approach(steering)) return STAND_STILL;

    // The host may put a driven body where it does not fit, so it steers for a corner from where it does.
    vec2 from = route->left > 0 ? plan(body->spot.at) : steering->was->at;
    vec2 offset = vec2_sub(route_point(route, route->aim), from);
    double distance = vec2_length(offset);
    double left = distance + route->beyond - short_by;
    preference preference = {
        .direction = distance > 0 ? vec2_scale(offset, 1 / distance) : vec2_unpack(body->facing.now),
        .speed = safe_speed(steering, distance, left),
        .straight = greater(lesser(distance, left), 0),
        .left = left,
        .stops = left <= distance && !route->at_link && !following_passes(body),
    };

    bool is_circling = body->arrival.state == ARRIVAL_CIRCLING;
    if (body->following.is_rejoining || is_circling) {
        vec2f waypoint = body->following.is_rejoining ? body->following.waypoint : body->arrival.waypoint;
        offset = vec2_sub(route_point(route, waypoint), steering->was->at);
        preference.direction = vec2_unit_or(offset, preference.direction);
        preference.straight = vec2_length(offset);
        preference.stops = false;
        if (preference.straight <= preference.speed * DECISION_SECONDS) schedule_look_now(&body->schedule);
    } else if (body->following.swing > 0 && route->left > 0 && !route->at_link && distance > 0) {
        preference.direction = swing_wide(steering, preference.direction, distance);
    }
    return preference;
}

void following_way_ahead(const crowd *crowd, const body *body, way *out) {
    out->points[0] = body->spot.at;
    out->count = 1;
    if (!has_order(body) || !routing_has_route(body) || is_on_link(body)) return;

    // A copy of the route says, as it advances, where a link starts.
    route route = body->route;
    for (;;) {
        out->points[out->count++] = route_corner(&crowd->routes, &route, route.left);
        if (route.left == 0 || route_link(&route) != NONE || out->count == MOST_WAY_POINTS) return;
        route.left--;
    }
}
