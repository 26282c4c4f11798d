// Runs the tracks whose waits are over.
#ifndef SKULK_BRAIN_RESUME_H
#define SKULK_BRAIN_RESUME_H

#include "brain/turn.h"

/// Runs the tracks of the state that the turn has come to, after making them if need be. Those that go on
/// waiting tell the turn when to wake the agent. True if the pass has been interrupted.
bool resume_tracks(turn *turn);

#endif
