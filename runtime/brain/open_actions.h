// The table of open actions: those that the host has been asked to play, and has not finished.
//
// Nothing here tells the host anything, so the queue of events can call it. actions.h does the telling.
#ifndef SKULK_BRAIN_OPEN_ACTIONS_H
#define SKULK_BRAIN_OPEN_ACTIONS_H

#include "brain/types.h"

struct action {
    uint64_t id;
    action *next;  ///< Of the same actor.
    agent *actor;  ///< NULL once it is closed, and only its result is left.
    track *waiter; ///< Owns it. For the crossing of a link it is NULL, and the actor owns it.
    uint32_t name;
    skulk_value result;
};

/// Makes an action with the next id, and room for it in the table. It is not open yet.
skulk_status open_actions_create(brain *brain, const char *name, track *waiter, action **out);

/// Opens the action that was made last, and uses up its id. This cannot fail.
void open_actions_add(brain *brain, action *action, agent *actor);

/// The same for an action from a save, which has been given the id that it had.
void open_actions_reopen(brain *brain, action *action, agent *actor);

/// NULL unless the action with this id is open.
action *open_actions_find(const brain *brain, uint64_t id);

/// Returns how many are open. If that is at most `capacity`, `ids` gets theirs in rising order.
size_t open_actions_list(const brain *brain, uint64_t *ids, size_t capacity);

/// The action with which the agent crosses a link, or NULL.
action *open_actions_crossing(const agent *agent);

/// Takes the action out of the table and off its actor, if it is open.
void open_actions_close(brain *brain, action *action);

/// Closes an open action, and tells the track or the body that waits for it. A crossing is freed.
void open_actions_conclude(brain *brain, action *action, outcome outcome);

/// Closes the action if it is open, and frees it.
void open_actions_destroy(brain *brain, action *action);

/// Closes all the agent's actions, and frees its crossing. It tells nobody.
void open_actions_abandon(brain *brain, agent *agent);

#endif
