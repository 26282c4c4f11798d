// Moves: what an agent's body is told to do. The crowd carries each out as an order, and reports its end.
//
// A patrol and a standoff are made of many orders, and a dash of none. move_kinds.h says how to add a move,
// and move_reports.h takes the crowd's reports.
#ifndef SKULK_BRAIN_MOVES_H
#define SKULK_BRAIN_MOVES_H

#include "base/phrase.h"
#include "brain/move_kinds.h"

/// Starts a move in place of the one before. `waiter` will wait for it, unless that is NULL. Fails with
/// SKULK_GONE if the agent or the move's target is out of play.
skulk_status moves_start(brain *brain, agent *agent, const move_request *request, track *waiter);

/// Ends the agent's move, if it has one, and brakes. The track that waits for the move gets `outcome`. A
/// body that has begun a link lands first.
void moves_end(brain *brain, agent *agent, outcome outcome);

/// The same, but a link that the host is playing is cancelled.
void moves_stop(brain *brain, agent *agent, outcome outcome);

/// Ends the scheduler's side of a move, and leaves the crowd's order as it is.
void moves_conclude(brain *brain, agent *agent, outcome outcome);

/// Places the body as a spawn would be. Its move goes on from there.
skulk_status moves_teleport(brain *brain, agent *agent, vec3 position);

/// The track that waits for the agent's move is cancelled for good, so the move stops.
void moves_cancel(brain *brain, agent *agent);

/// That track is cancelled, but will be restarted. The move goes on until moves_stop_orphans.
void moves_orphan(brain *brain, agent *agent);

/// Stops the orphaned moves that no restarted track has replaced.
void moves_stop_orphans(brain *brain);

bool moves_is_under_way(const brain *brain, const agent *agent);

/// Adds the agent's move as a debugger shows it, such as `follow #1`. The agent must have a body.
void moves_describe(const brain *brain, const agent *agent, phrase *words);

#endif
