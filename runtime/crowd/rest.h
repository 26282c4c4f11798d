// A body with no order. One that has made room goes back to where it stood, and one that is still sleeps.
#ifndef SKULK_CROWD_REST_H
#define SKULK_CROWD_REST_H

#include "crowd/steering.h"

/// The body's order has ended. If it has arrived, it is at home there already.
static inline void rest_start(rest *rest, bool has_arrived) {
    *rest = (struct rest){.state = has_arrived ? REST_AT_HOME : REST_UNSETTLED};
}

/// Whether the body has made room, and means to go back.
static inline bool rest_is_away(const body *body) {
    return !has_order(body) && (body->rest.state == REST_DISPLACED || body->rest.state == REST_RETURNING);
}

/// The body is about to leave its place for a walker, and means to come back.
void rest_leave_home(body *body);

/// The velocity that the body would like.
vec2 rest_velocity(steering *steering);

/// The seniority of one that is going back to its place.
float rest_seniority(const steering *steering);

/// Notices, after its move, whether the body has been displaced, and whether it can sleep.
void rest_review(steering *steering);

#endif
