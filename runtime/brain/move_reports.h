// What the crowd reports of its step: the ends of moves, arrivals at links, and bodies that have no footing.
#ifndef SKULK_BRAIN_MOVE_REPORTS_H
#define SKULK_BRAIN_MOVE_REPORTS_H

#include "brain/types.h"

/// Passes the reports of the crowd's last step on to tracks, behaviours and the host.
void move_reports_collect(brain *brain);

/// The body that the track's dash has run into. Its outcome must be OUTCOME_BODY.
skulk_agent move_reports_collider(const brain *brain, const track *track);

#endif
