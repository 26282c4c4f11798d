// One step of a world.
#include "brain/move_reports.h"
#include "brain/schedule.h"
#include "world/replay.h"
#include "world/world.h"

// In seconds. A step is cut into equal substeps, none of them longer than the crowd can take.
#define LONGEST_STEP 60.0
#define LONGEST_SUBSTEP (1.0 / 20)

// A step that exceeds a whole number of substeps by no more than this share of one is not cut once more.
#define SUBSTEP_TOLERANCE 1e-4

// Charges the time since `*lap_start` to `phase`, and starts the next lap.
static void end_lap(skulk_world *world, step_phase phase, double *lap_start) {
    double now = brain_read_clock(world->brain);
    world->phase_seconds[phase] += now - *lap_start;
    *lap_start = now;
}

// It fails only if the crowd runs out of memory, and even then does all that it can.
static skulk_status run_substep(skulk_world *world, double dt, double *lap_start) {
    brain *brain = world->brain;
    brain_set_stepping(brain, true);

    schedule_step(brain, dt);
    end_lap(world, PHASE_THINK, lap_start);

    skulk_status status = SKULK_OK;
    if (dt > 0) {
        status = crowd_step(brain_crowd(brain), dt, &world->error);
        move_reports_collect(brain);
        end_lap(world, PHASE_MOVE, lap_start);
    }
    brain_set_stepping(brain, false);

    const skulk_engine *engine = brain_engine(brain);
    if (engine->after_step) engine->after_step(engine->user);
    end_lap(world, PHASE_SCRIPTS, lap_start);
    return status;
}

// The engine may reload here, which is the host's doing as far as a recording goes.
static void run_engine_before_step(skulk_world *world, double dt) {
    const skulk_engine *engine = brain_engine(world->brain);
    if (world->recorder) recorder_begin_step(world);
    if (engine->before_step) engine->before_step(engine->user, dt);

    if (world->recorder) recorder_begin_thinking(world);
    if (world->replay) replay_begin_thinking(world->replay);
}

skulk_status world_take_step(skulk_world *world, double dt) {
    world->has_stepped = true;
    sketches_age(&world->sketches, dt);

    brain *brain = world->brain;
    double lap_start = brain_read_clock(brain);
    for (int phase = 0; phase < PHASE_COUNT; phase++) world->phase_seconds[phase] = 0;
    brain_reset_timings(brain);

    nav_begin_step(brain_nav(brain));
    run_engine_before_step(world, dt);
    end_lap(world, PHASE_SCRIPTS, &lap_start);

    bool ran_out_of_memory = false;
    int substep_count = (int)greater(1, ceil(dt / LONGEST_SUBSTEP - SUBSTEP_TOLERANCE));
    for (int i = 0; i < substep_count; i++)
        if (run_substep(world, dt / substep_count, &lap_start) != SKULK_OK) ran_out_of_memory = true;
    nav_end_step(brain_nav(brain), dt);

    if (!ran_out_of_memory) return SKULK_OK;
    return error_set(&world->error, SKULK_NO_MEMORY,
                     "out of memory: the step was taken, but some bodies wait for their paths");
}

skulk_status skulk_world_step(skulk_world *world, double dt) {
    TRY(world_enter_unobserved(world, "step"));
    if (!(dt >= 0 && dt <= LONGEST_STEP))
        return error_set(&world->error, SKULK_INVALID, "\"dt\" is %s; expected seconds from 0 to %s",
                         DECIMAL(dt), DECIMAL(LONGEST_STEP));

    if (!world_observer_allows_step(world)) return SKULK_OK;
    return world->recorder ? recorder_step(world, dt) : world_take_step(world, dt);
}
