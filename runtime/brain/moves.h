// Moves: what an agent's body is told to do. The crowd carries each out as an order, and reports its end.
//
// To add a kind of move, add it to the end of `skulk_move_kind`, give the crowd an order for it, and give
// each of them a row in the tables in moves.c. A patrol and a standoff are made of many orders, and a dash of
// none: each of those has a file of its own.
#ifndef SKULK_BRAIN_MOVES_H
#define SKULK_BRAIN_MOVES_H

#include "base/phrase.h"
#include "brain/types.h"

#include <skulk/tactics.h>

/// A move as the host has described it, in the level's axes.
typedef struct move_request {
    skulk_move move;
    skulk_move_options options;
} move_request;

skulk_move_options moves_default_options(void);

/// Starts a move in place of the one before. `waiter` will wait for it, unless that is NULL. Fails with
/// SKULK_GONE if the agent or the move's target is out of play.
skulk_status moves_start(brain *brain, agent *agent, const move_request *request, track *waiter);

/// Ends the agent's move, if it has one, and brakes. The track that waits for the move gets `outcome`. A
/// body that has begun a link lands first.
void moves_end(brain *brain, agent *agent, outcome outcome);

/// The same, but a link that the host is playing is cancelled.
void moves_stop(brain *brain, agent *agent, outcome outcome);

/// Places the body as a spawn would be. Its move goes on from there.
skulk_status moves_teleport(brain *brain, agent *agent, vec3 position);

/// The track that waits for the agent's move is cancelled for good, so the move stops.
void moves_cancel(brain *brain, agent *agent);

/// That track is cancelled, but will be restarted. The move goes on until moves_stop_orphans.
void moves_orphan(brain *brain, agent *agent);

/// Stops the orphaned moves that no restarted track has replaced.
void moves_stop_orphans(brain *brain);

/// Passes on what the crowd reports of its last step: the ends of moves, and arrivals at links.
void moves_collect_reports(brain *brain);

/// The body that the track's dash has run into. Its outcome must be OUTCOME_BODY.
skulk_agent moves_collider(const brain *brain, const track *track);

bool moves_is_under_way(const brain *brain, const agent *agent);

/// Adds the agent's move as a debugger shows it, such as `follow #1`. The agent must have a body.
void moves_describe(const brain *brain, const agent *agent, phrase *words);

#endif
