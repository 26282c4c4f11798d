// How a body takes its turn at a lane. It watches its route for one, and asks to go in. If others are coming
// the other way, it waits in a line beside the mouth, clear of their way out. Nobody who is inside ever
// waits.
#ifndef SKULK_CROWD_QUEUEING_H
#define SKULK_CROWD_QUEUEING_H

#include "crowd/neighbours.h"

/// One that flees does not stop for anybody, and one with no radius needs no room.
static inline bool queueing_takes_turns(const body *body) {
    // The lanes are those of walkers.
    if (is_flying(body)) return false;
    return body->build->radius > 0 && body->order.kind != ORDER_FLEE && body->spot.face != NONE;
}

/// The body has no more to do with its lane. The lane finds that out by itself.
static inline void queueing_leave(queueing *queueing) {
    *queueing = (struct queueing){.state = QUEUEING_NONE};
}

/// Has the body search its route for lanes from the start, as when that is new.
static inline void queueing_search_again(queueing *queueing) {
    if (queueing->state == QUEUEING_NONE) queueing->searched = 0;
}

static inline bool queueing_waits(const queueing *queueing) {
    return queueing->state == QUEUEING_WAITS || queueing->state == QUEUEING_LINES_UP;
}

/// Whether the body is inside a lane that leaves no way round anybody. One for larger bodies may leave some.
static inline bool queueing_is_in_file(const crowd *crowd, const body *body) {
    const double larger = 1.25;
    const queueing *queueing = &body->queueing;
    return queueing->state == QUEUEING_INSIDE &&
           crowd->lanes.items[queueing->lane].radius < larger * body->build->radius;
}

/// Whether the body waits for others who are getting nowhere.
static inline bool queueing_is_stuck(const crowd *crowd, const queueing *queueing) {
    return queueing_waits(queueing) && lane_is_stuck(&crowd->lanes.items[queueing->lane], crowd->time);
}

/// Searches the route ahead for a lane, and the view for a line to join. It is called at each far look.
void queueing_look_ahead(steering *steering, const view *view);

/// Has a body that has a lane ask about it. It is called at each look that is due.
void queueing_review(steering *steering);

/// How a body that waits would like to move.
preference queueing_prefer(steering *steering);

// Between steps.

/// Finds the lane that the body has seen ahead, and says whether it may go in. Notes that it uses or waits
/// for it.
void queueing_serve(crowd *crowd, uint32_t slot);

/// Puts the body in a line that it has seen, if that is for a lane on its own route.
void queueing_join(crowd *crowd, uint32_t slot, uint32_t waiter);

#endif
