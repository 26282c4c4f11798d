// Passes what happens in the scheduler on to the parts of tactics.h.
#include "brain/tactics.h"

#include "brain/internal.h"

void tactics_begin_step(brain *brain, double dt) {
    (void)dt;
    occupancy_begin_step(brain);
}

void tactics_end_orphans(brain *brain) { occupancy_end_orphans(brain); }

void tactics_end_turns(brain *brain) { (void)brain; }

void tactics_leave_play(brain *brain, agent *agent) { occupancy_leave_play(brain, agent); }

void tactics_forget(brain *brain, const agent *agent) { leases_forget(brain, agent); }

void tactics_free(brain *brain) {
    occupancy_free(brain);
    side_table_free(brain_pool(brain), &brain->sim.tactics.leases);
}
