// What agents are told to do: moves, which the crowd makes, and actions, which the host plays.
#ifndef SKULK_BRAIN_ORDERS_H
#define SKULK_BRAIN_ORDERS_H

#include "brain/brain.h"

typedef enum outcome {
    OUTCOME_DONE,
    OUTCOME_UNREACHABLE,
    OUTCOME_BLOCKED,
    OUTCOME_GONE,
    OUTCOME_REPLACED,
    OUTCOME_DROPPED
} outcome;

struct action {
    uint64_t id;
    action *next; ///< Of the same actor.
    agent *actor; ///< NULL once it is finished, and only its result is left.
    track *owner; ///< NULL for the crossing of a link.
    uint32_t name;
    skulk_value result;
};

/// As scripts spell it; NULL for OUTCOME_DONE.
const char *outcome_reason(outcome result);

/// Whether `who` takes moves and changes of state from the code that is running.
skulk_status orders_check_authority(brain *mind, const agent *who);
/// Starts a move, for which `owner` will wait unless it is NULL. SKULK_GONE if either agent is out of play.
skulk_status orders_move(brain *mind, agent *who, const skulk_move *move, track *owner);
/// Ends its move, if it has one, and brakes.
void orders_stop(brain *mind, agent *who, outcome result);
/// The track that waits for its move is cancelled. If it will be restarted, the move goes on until then.
void orders_disown(brain *mind, agent *who, bool restarting);
void orders_stop_orphans(brain *mind);
/// Passes on what the crowd reports of its last step.
void orders_collect(brain *mind);

skulk_status orders_act(brain *mind, agent *who, const char *name, skulk_value data, track *owner,
                        action **out);
skulk_status orders_finish(brain *mind, uint64_t id, const skulk_value *result);
/// Tells the host, unless the action is finished, and frees it.
void orders_cancel(brain *mind, action *act);
/// Its event was lost.
void orders_drop_action(brain *mind, uint64_t id);
/// Cuts short all that is played on `who`.
void orders_end_actions(brain *mind, agent *who);
/// Cuts short its crossing of a link, if it is at one.
void orders_leave_link(brain *mind, agent *who);
bool orders_at_link(const agent *who);

/// Frees the agent's link action. Those of tracks are the tracks' to free.
void orders_free(brain *mind, agent *who);
void orders_free_action(brain *mind, action *act);

#endif
