// Takes a displaced body home, and puts a still one to sleep.
#include "crowd/rest.h"

#include "crowd/facing.h"
#include "crowd/following.h"
#include "crowd/right_of_way.h"

/// Seconds at rest before a body sleeps, and before it goes back. It stops trying after as long again stuck.
static const double SLEEP_SECONDS = 0.25;
static const double RETURN_SECONDS = 0.6;
/// It goes back if it is between these numbers of sizes from home, at this share of its speed.
static const double HOME_SIZES = 0.2;
static const double LOST_SIZES = 12;
static const double RETURN_PACE = 0.6;
/// Coming this many sizes nearer to home is progress, and from within the second number it is there.
static const double PROGRESS_SIZES = 0.05;
static const double THERE_SIZES = 0.001;
/// Each size from home adds this much to its seniority.
static const float SENIORITY_PER_SIZE = 0.01F;
/// A borrowed rank is a little below the lender's.
static const float BORROWING_LOSS = 0.05F;

/// How often it tries before it asks others to make room in turn, and before it gives its place up.
enum { POLITE_RETURNS = 1, MOST_RETURNS = 6 };

static void leave_home(rest *rest, vec3 home) {
    rest->state = REST_DISPLACED;
    rest->seconds = 0;
    rest->home = plan(home);
    rest->home_z = narrow(home.z);
}

void rest_leave_home(body *body) {
    ASSERT(!has_order(body));
    if (body->rest.state == REST_AT_HOME && body->order.target == NONE)
        leave_home(&body->rest, body->spot.at);
}

static void change_state(rest *rest, rest_state state) {
    rest->state = (uint8_t)state;
    rest->seconds = 0;
}

static void set_out(steering *steering, double distance) {
    rest *rest = &steering->body->rest;
    double size = steering->build->size;
    rest->nearest = narrow(distance);
    rest->tries++;

    bool is_worth_it =
        rest->tries <= MOST_RETURNS && distance >= HOME_SIZES * size && distance <= LOST_SIZES * size;
    vec3 home = {rest->home.x, rest->home.y, rest->home_z};
    change_state(rest, is_worth_it && following_sees(steering, home, size) ? REST_RETURNING : REST_AT_HOME);
}

/// Others may have taken its place, or stand in the way.
static void review_return(steering *steering, double distance) {
    rest *rest = &steering->body->rest;
    double size = steering->build->size;
    if (rest->nearest - distance > PROGRESS_SIZES * size) {
        rest->nearest = narrow(distance);
        rest->seconds = 0;
    }

    rest->seconds += (float)steering->elapsed;
    if (rest->seconds > RETURN_SECONDS || steering->was->flags & MAKING_WAY)
        change_state(rest, REST_DISPLACED);
    if (distance < THERE_SIZES * size) change_state(rest, REST_AT_HOME);
}

vec2 rest_velocity(steering *steering) {
    body *body = steering->body;
    rest *rest = &body->rest;
    if (steering->build->swarm_range > 0)
        return vec2_at_most(vec2_unpack(body->annex->swarm.pull), steering->build->speed);
    if (!rest_is_away(body)) return (vec2){0, 0};

    vec2 offset = vec2_sub(rest->home, steering->was->at);
    double distance = vec2_length(offset);
    if (rest->state == REST_RETURNING)
        review_return(steering, distance);
    else if (rest->seconds >= RETURN_SECONDS && !(steering->was->flags & MAKING_WAY))
        set_out(steering, distance);
    if (rest->state != REST_RETURNING) return (vec2){0, 0};

    double speed = lesser(RETURN_PACE * steering->build->speed, braking_speed(steering, distance));
    return vec2_scale(offset, speed / distance);
}

float rest_seniority(const steering *steering) {
    const rest *rest = &steering->body->rest;
    double sizes = rest->nearest / steering->build->size;
    bool barges = rest->tries > POLITE_RETURNS && rest->tries < MOST_RETURNS - 1 && sizes > 1;
    return (barges ? BARGING_SENIORITY : RETURNING_SENIORITY) +
           SENIORITY_PER_SIZE * (float)lesser(sizes, LOST_SIZES);
}

static bool is_still(const steering *steering) {
    const body *body = steering->body;
    const presence *shown = steering->shown;
    if (!vec2_is_zero(vec2_unpack(shown->velocity)) || !vec2_is_zero(vec2_unpack(shown->intent)))
        return false;
    if (!vec2_is_zero(vec2_unpack(body->motion.momentum)) || facing_is_turning(&body->facing)) return false;

    bool is_busy =
        body->crossing.state != CROSSING_NONE || body->yielding.retreat || body->schedule.must_look;
    return !is_busy && steering->request.wake == NONE;
}

void rest_review(steering *steering) {
    body *body = steering->body;
    rest *rest = &body->rest;
    const presence *shown = steering->shown;

    // One in the ring round a target has no place but the ring, and one in a swarm has none at all.
    bool has_home =
        rest->state == REST_AT_HOME && body->order.target == NONE && steering->build->swarm_range == 0;
    bool is_pressed = shown->flags & MAKING_WAY && shown->rank.seniority > BARGING_SENIORITY - BORROWING_LOSS;
    if (has_home && is_pressed) {
        leave_home(rest, presence_point(steering->was));

        // Only a real walker renews its tries, so standing bodies cannot keep each other going for ever.
        if (shown->rank.seniority > BARGING_SENIORITY / 2) rest->tries = 0;
    }
    if (rest->state == REST_RETURNING) return;

    bool still = is_still(steering);
    rest->seconds = still ? rest->seconds + (float)steering->elapsed : 0;
    if (!still || rest->state == REST_DISPLACED) return;
    rest->state = REST_AT_HOME;

    // One with no neighbours has nobody to wait for.
    bool is_alone = body->neighbours.count == 0 && steering->build->swarm_range == 0;
    if (!is_alone && rest->seconds < SLEEP_SECONDS) return;
    rest->seconds = 0;
    steering->request.flags |= REQUEST_SLEEP;
}
