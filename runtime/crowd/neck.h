// A neck is a gap in which two bodies can pass, but two crowds cannot. Once walkers have jammed head on at
// one, it becomes a lane, and they take turns at it for as long as both sides keep coming.
#ifndef SKULK_CROWD_NECK_H
#define SKULK_CROWD_NECK_H

#include "crowd/state.h"

/// For a walker that is stuck. Opens a lane at the neck ahead of it, if it is in a jam of two crowds there.
void neck_review(crowd *crowd, uint32_t slot);

#endif
