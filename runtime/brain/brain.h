// The scheduler as a whole: making and freeing it, its engine, and the simulation that it runs.
#ifndef SKULK_BRAIN_BRAIN_H
#define SKULK_BRAIN_BRAIN_H

#include "base/random.h"
#include "brain/types.h"
#include "sense/senses.h"

typedef struct brain_setup {
    skulk_world *world; ///< It is only handed to callbacks.

    /// These two must outlive the brain.
    const skulk_allocator *memory;
    skulk_error *error;

    const skulk_level *level;
    uint64_t seed;
    uint32_t edition;
    skulk_jobs jobs;
    host_sight host_sight;
} brain_setup;

/// Makes a scheduler with no agents, on a nav of the level. It sets `out` as soon as there is anything to
/// destroy, so the caller calls brain_destroy even after a failure.
skulk_status brain_create(const brain_setup *setup, brain **out);

/// Frees everything, runs no agent's code, and closes the engine. `brain` may be NULL.
void brain_destroy(brain *brain);

// The simulation. A load or a change of level replaces what these give, so do not keep it.

nav *brain_nav(const brain *brain);
crowd *brain_crowd(const brain *brain);
random_stream *brain_random(brain *brain);
double brain_time(const brain *brain);
double brain_dt(const brain *brain);

/// Gives a simulation that has only its nav an empty crowd, and senses.
skulk_status brain_create_crowd(brain *brain, uint64_t seed);

/// Frees the simulation, and leaves an empty one with the same ids. It runs no agent's code.
void brain_free_simulation(brain *brain);

/// Destroys the simulation's nav, and takes one that its crowd has gone over to.
void brain_adopt_nav(brain *brain, nav *nav);

/// Moves the agents, obstacles and costs to another level. After a failure they are still on the old one.
skulk_status brain_change_level(brain *brain, const skulk_level *level);

// The script engine.

/// An engine that has no functions and sets no limits.
skulk_engine brain_default_engine(void);

/// Copies `engine`. Fails with SKULK_INVALID if there is one already.
skulk_status brain_attach_engine(brain *brain, const skulk_engine *engine);

/// The default engine, until one is attached.
const skulk_engine *brain_engine(const brain *brain);

// Being busy. A busy scheduler settles nothing, so no state, track or record is freed.

/// Whether a step, a callback or a stretch between the next two calls is under way.
bool brain_is_busy(const brain *brain);

void brain_begin_busy(brain *brain);

/// Ends one brain_begin_busy, and settles if that was the last.
void brain_end_busy(brain *brain);

/// The same two for the engine. An end that matches no beginning of its own is ignored, since that would let
/// the scheduler settle under the code that is running.
void brain_set_engine_busy(brain *brain, bool is_busy);

/// Marks the start or the end of a step's thinking and moving.
void brain_set_stepping(brain *brain, bool is_stepping);

// For a debugger.

/// `tap`, which may be NULL, sees each event that is queued for the host.
void brain_set_event_tap(brain *brain, void (*tap)(void *user, const skulk_event *event), void *user);

/// `clock` may be NULL.
void brain_set_clock(brain *brain, double (*clock)(void *user), void *user);

/// Seconds by that clock, or 0 if there is none.
double brain_read_clock(const brain *brain);

/// Zeroes each behaviour's count of turns and seconds.
void brain_reset_timings(brain *brain);

#endif
