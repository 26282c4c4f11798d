// Bodies with no order: one that has made room goes back to where it stood, and one that is still sleeps.
#include "crowd/walker.h"

/// Seconds at rest before a body sleeps, and before it goes back.
static const double SLEEP_SECONDS = 0.25;
static const double RETURN_SECONDS = 0.6;
/// It goes back if it is between these numbers of sizes from home, at this share of its speed.
static const double HOME_SIZES = 0.2;
static const double LOST_SIZES = 12;
static const double RETURN_PACE = 0.6;

/// How often it tries before it asks others to make room in turn, and before it gives its place up.
enum { POLITE_RETURNS = 1, MOST_RETURNS = 6 };

static void forget_home(body *body) { body->flags &= ~(uint32_t)(HAS_HOME | RETURNING); }

vec2 rest_velocity(walker *walker) {
    body *body = walker->body;
    if (walker->build->swarm_range > 0)
        return vec2_at_most(vec2_unpack(body->single.drift), walker->build->speed);
    if (!(body->flags & HAS_HOME)) return (vec2){0, 0};
    vec2 offset = vec2_sub(plan(body->route.end), walker->was->at);
    double distance = vec2_length(offset), size = walker->build->size;
    if (walker->was->flags & FORCED) {
        body->flags &= ~(uint32_t)RETURNING;
    } else if (body->flags & RETURNING) {
        // Others may have taken its place, or stand in the way.
        double progress = body->nearest - distance;
        if (progress > size / 20) body->nearest = (float)distance, body->stalled = 0;
        body->stalled += (float)walker->span;
        if (body->stalled > RETURN_SECONDS) body->flags &= ~(uint32_t)RETURNING, body->calm = 0;
        if (distance < size / 1000) forget_home(body);
    } else if (body->calm >= RETURN_SECONDS) {
        body->flags |= RETURNING;
        body->nearest = narrow(distance);
        body->stalled = 0;
        if (++body->detours > MOST_RETURNS || distance < HOME_SIZES * size || distance > LOST_SIZES * size ||
            !follow_sees(walker, body->route.end, size))
            forget_home(body);
    }
    if (!(body->flags & RETURNING)) return (vec2){0, 0};
    return vec2_scale(offset,
                      lesser(RETURN_PACE * walker->build->speed, braking_speed(walker, distance)) / distance);
}

float rest_claim(const walker *walker) {
    double sizes = walker->body->nearest / walker->build->size;
    bool barges =
        walker->body->detours > POLITE_RETURNS && walker->body->detours < MOST_RETURNS - 1 && sizes > 1;
    // The further from home, the better the claim.
    return (barges ? BARGING_CLAIM : RETURNING_CLAIM) + (float)lesser(sizes, LOST_SIZES) / 100;
}

void rest_review(walker *walker) {
    body *body = walker->body;
    const presence *me = walker->me;
    // One in the ring round a target has no place but the ring.
    if (me->flags & FORCED && me->rank.claim > BARGING_CLAIM - 0.05F &&
        !(body->flags & (HAS_HOME | ON_LINK)) && !(body->flags & HAS_ROUTE) && body->order.target == NONE &&
        walker->build->swarm_range == 0 && (body->flags & HAS_RESTED || body->gathered)) {
        body->flags |= HAS_HOME;
        // Only a real walker renews its tries, so standing bodies cannot keep each other going for ever.
        if (me->rank.claim > BARGING_CLAIM / 2) body->detours = 0;
        body->route.end = presence_point(walker->was);
    }
    bool still = vec2_is_zero(vec2_unpack(me->velocity)) && vec2_is_zero(vec2_unpack(me->intent)) &&
                 vec2_is_zero(vec2_unpack(body->drive)) && body->facing.x == body->turn_to.x &&
                 body->facing.y == body->turn_to.y && !(body->flags & (ON_LINK | LOOK_NOW)) &&
                 walker->errand.wake == NONE;
    body->calm = still ? body->calm + (float)walker->span : 0;
    if (still) body->flags |= HAS_RESTED;
    // One with no neighbours has nobody to wait for.
    bool alone = body->close_count == 0 && walker->build->swarm_range == 0;
    if (still && !(body->flags & HAS_HOME) && (alone || body->calm >= SLEEP_SECONDS))
        walker->errand.flags |= ERRAND_SLEEP;
}
