// Passes what happens in the scheduler on to the parts of tactics.h.
#include "brain/tactics.h"

#include "brain/gait.h"
#include "brain/gaze.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"

void tactics_begin_step(brain *brain, double dt) {
    pace_begin_step(brain, dt);
    occupancy_begin_step(brain);
    kept_points_follow_bodies(brain);
    point_requests_begin_step(brain, dt);
}

void tactics_end_orphans(brain *brain) { occupancy_end_orphans(brain); }

void tactics_end_turns(brain *brain, double dt) {
    pace_end_turns(brain, dt);
    point_requests_serve(brain);
    patrol_step(brain, dt);
    standoff_step(brain, dt);
    gait_drop_ended(brain);

    // A new order lets the body look where it walks, so the gazes come last.
    gaze_step(brain);
}

void tactics_leave_play(brain *brain, agent *agent) {
    occupancy_leave_play(brain, agent);
    kept_points_release(brain, agent);
}

void tactics_forget(brain *brain, const agent *agent) {
    tactics *tactics = &brain->sim.tactics;
    leases_forget(brain, agent);
    gaze_end(brain, agent);
    patrol_forget(brain, agent->slot);
    side_table_remove(brain_pool(brain), &tactics->gaits, agent->slot);
    side_table_remove(brain_pool(brain), &tactics->standoffs, agent->slot);
    side_table_remove(brain_pool(brain), &tactics->paces, agent->slot);
    side_table_remove(brain->memory, &tactics->faults, agent->slot);
}

void tactics_free(brain *brain) {
    tactics *tactics = &brain->sim.tactics;
    occupancy_free(brain);
    point_requests_leave_nav(brain);
    while (tactics->patrols.count > 0)
        patrol_forget(brain, tactics->patrols.items[tactics->patrols.count - 1].slot);

    side_table *pooled[] = {&tactics->leases, &tactics->gaits, &tactics->patrols,    &tactics->standoffs,
                            &tactics->gazes,  &tactics->paces, &tactics->kept_points};
    for (size_t i = 0; i < COUNT_OF(pooled); i++) side_table_free(brain_pool(brain), pooled[i]);
    side_table_free(brain->memory, &tactics->faults);
}
