// Pace: how fast an agent's timers and body run, as a multiple of the world's time.
//
// A timer holds a time of the world's. So in each step, all the timers of an agent with another pace than 1
// are moved by the time that it has lost or gained, and the rest of the scheduler need know nothing of pace.
#ifndef SKULK_BRAIN_PACE_H
#define SKULK_BRAIN_PACE_H

#include "brain/types.h"
#include "crowd/crowd.h"

enum { HIGHEST_PACE = 100 };

/// The record of an agent whose pace is not 1, or is about to stop being so.
typedef struct pace_record {
    double pace;
    double seconds_left; ///< Of the world's time. If it is not 0, `lasting_pace` comes back after that.
    double lasting_pace;
} pace_record;

double pace_of(const brain *brain, const agent *agent);

/// `pace` is from 0 to HIGHEST_PACE. It holds for `seconds`, or for good if that is 0. On failure nothing has
/// changed.
skulk_status pace_set(brain *brain, agent *agent, double pace, double seconds);

/// Gives their lasting paces back to the agents whose time is up.
void pace_end_turns(brain *brain, double dt);

/// Moves the timers for a step of `dt`.
void pace_begin_step(brain *brain, double dt);

/// When this step began by the agent's timers. One that is due since then has just run out.
double pace_step_start(const brain *brain, const agent *agent);

/// Scales the traits of the agent's body.
void pace_adjust_traits(const brain *brain, const agent *agent, body_traits *traits);

#endif
