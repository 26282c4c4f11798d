// Makes, cancels and frees lists of tracks: those of a state, and the branches of a track.
#ifndef SKULK_BRAIN_TRACKS_H
#define SKULK_BRAIN_TRACKS_H

#include "brain/track.h"

/// Why tracks are cancelled.
typedef enum cancel_reason {
    CANCEL_FOR_GOOD,
    CANCEL_TO_RESTART ///< For a reload or a load. The moves that they wait for go on until the restart.
} cancel_reason;

/// Makes a list with a track for each of `codes`. Each takes the clock, cursor, slot and nesting of `model`.
skulk_status tracks_create(brain *brain, const track *model, const skulk_code *codes, size_t count,
                           track **out);

/// Frees a list of tracks and all that they wait for. It runs no code, and tells nobody.
void tracks_free(brain *brain, track *list);

void tracks_free_condition(brain *brain, awaited_condition *condition);

/// Ends the waits of a list of tracks, lets their code clean up, and frees them. They belong to the agent's
/// state at `depth`.
void tracks_cancel_list(brain *brain, agent *agent, uint32_t depth, track **list, cancel_reason reason);

/// The same for all the tracks of that state. They start again in the agent's next turn, if the state runs.
void tracks_cancel_state(brain *brain, agent *agent, uint32_t depth, cancel_reason reason);

/// The same for all the agent's states, from the innermost outward, with CANCEL_TO_RESTART.
void tracks_cancel_to_restart(brain *brain, agent *agent);

/// Has the engine's keeper free the code of all the agent's tracks. The simulation can then only be freed.
void tracks_drop(brain *brain, const agent *agent);

#endif
