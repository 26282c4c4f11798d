// The scheduler's part of a step: finds the agents that are due, and gives each its turn.
#ifndef SKULK_BRAIN_SCHEDULE_H
#define SKULK_BRAIN_SCHEDULE_H

#include "brain/types.h"

/// Lets `dt` seconds pass, delivers messages, and runs the agents that are due, as far as the step's budget
/// goes. Those that it leaves out come first in the next step.
void schedule_step(brain *brain, double dt);

#endif
