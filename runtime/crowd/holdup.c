// Reads a body's parts for the first reason that it has not to get on.
#include "crowd/holdup.h"

#include "crowd/queueing.h"

// A shorter stop is part of walking in a crowd.
#define NOTICEABLE_SECONDS 0.25

static holdup_kind holdup_of_order(const body *body) {
    if (!has_order(body)) return HOLDUP_NONE;
    if (body->is_sliding) return HOLDUP_PUSHED;
    if (body->build->traits.speed <= 0) return HOLDUP_NO_SPEED;
    if (body->footing.state != FOOTING_FIRM) return HOLDUP_NO_FOOTING;
    if (body->crossing.state == CROSSING_WAITS) return HOLDUP_LINK_IS_FULL;
    if (body->crossing.state == CROSSING_PLAYED) return HOLDUP_LINK_IS_PLAYED;
    if (body->routing.state == ROUTE_NONE && body->routing.is_wanted) return HOLDUP_NO_PATH_YET;
    if (queueing_waits(&body->queueing)) return HOLDUP_LANE;
    if (body->yielding.retreat != 0) return HOLDUP_YIELDS;

    bool stops_short = body->routing.state != ROUTE_NONE && !body->routing.is_complete;
    if (stops_short && body->order.kind != ORDER_FLEE) return HOLDUP_GOAL_OUT_OF_REACH;
    if (is_arriving(body, ARRIVAL_SETTLED)) return HOLDUP_SETTLED;
    if (is_driven(body)) return HOLDUP_DRIVEN;
    return stuck_time_of(body) > NOTICEABLE_SECONDS ? HOLDUP_STUCK : HOLDUP_NONE;
}

static uint32_t find_other(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    const retreat *retreat = retreat_of(crowd, body);
    uint32_t other = body->right_of_way.blocker;

    // One that backs out to let another past is its own leader.
    if (retreat) other = retreat->leader != slot ? retreat->leader : retreat->pusher;
    return other != slot && crowd_has(crowd, other) ? other : NONE;
}

holdup crowd_holdup(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    return (holdup){.kind = body->build->traits.frozen ? HOLDUP_FROZEN : holdup_of_order(body),
                    .seconds = stuck_time_of(body),
                    .other = find_other(crowd, slot)};
}
