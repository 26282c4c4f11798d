// Yielding: a body walks to a refuge off another's route, and waits there until that one has passed. This is
// the push of push and swap (Luna and Bekris, 2011), in continuous space. deadlock.h decides who yields.
#ifndef SKULK_CROWD_YIELDING_H
#define SKULK_CROWD_YIELDING_H

#include "crowd/steering.h"

/// How a body that has a retreat would like to move.
preference yielding_prefer(steering *steering);

/// Has a body that has a retreat ask about it. It is called at each look that is due.
void yielding_review(steering *steering);

// Between steps. The searches are charged to the crowd's `search_credit`.

/// Searches for the refuge that a body would take, to let `pusher` by. Returns the cost of getting there, or
/// infinity if it is cornered. `pusher` is the leader, or one that retreats for it.
double yielding_plan(crowd *crowd, uint32_t slot, uint32_t pusher, refuge_path *path);

/// Starts the retreat that has been planned, in place of any that the body has. NULL says that it is
/// cornered.
void yielding_begin(crowd *crowd, uint32_t slot, uint32_t pusher, const refuge_path *path);

/// Plans a retreat and begins it.
void yielding_make_way(crowd *crowd, uint32_t slot, uint32_t pusher);

/// The swap of push and swap: has a leader back out to a fork, and the cornered body in front of it follow,
/// so that they change places there. False if there is no fork.
bool yielding_swap(crowd *crowd, uint32_t leader, uint32_t cornered);

/// Has a walker back a little way from one that it is wedged against, and then try again.
void yielding_step_back(crowd *crowd, uint32_t slot, uint32_t blocker);

/// Sends the body on its way again once its leader has passed, and finds it another refuge if it needs one.
void yielding_serve(crowd *crowd, uint32_t slot);

/// Ends the body's retreat, if it has one, and sends it on its way.
void yielding_release(crowd *crowd, uint32_t slot);

/// Ends the body's retreat, and takes its ticket. `has_given_up` says that its move has ended as blocked.
void yielding_reset(crowd *crowd, uint32_t slot, bool has_given_up);

#endif
