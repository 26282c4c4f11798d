// What only some agents have: named slots, gaits, patrols and the like. Each part has a file of its own, and
// this one tells them all of what happens in the scheduler.
#ifndef SKULK_BRAIN_TACTICS_H
#define SKULK_BRAIN_TACTICS_H

#include "brain/occupancy.h"
#include "brain/point_requests.h"

/// A simulation's part. A zeroed one is empty.
typedef struct tactics {
    occupancy_table occupancy;
    point_queue point_queue;

    // Each has the records of the file that it is named after; status.c has the faults.
    side_table leases, gaits, patrols, standoffs, gazes, paces, faults, kept_points;
    bool has_ended_gaits;
} tactics;

/// Time has passed by `dt`, and no agent has had its turn yet.
void tactics_begin_step(brain *brain, double dt);

/// Every restarted track has had its chance to ask again for what it was waiting on.
void tactics_end_orphans(brain *brain);

/// The agents have had their turns, and the crowd is about to move.
void tactics_end_turns(brain *brain, double dt);

/// The agent has entered a final state, or is being removed.
void tactics_leave_play(brain *brain, agent *agent);

/// The agent has been removed, and has left its states. Another may get its slot.
void tactics_forget(brain *brain, const agent *agent);

/// Frees it all, and tells nobody.
void tactics_free(brain *brain);

#endif
