// Stands in for a game's animations: each action that a script starts is finished after the `seconds` in its
// data, or in the next step if it has none.
#ifndef SKULK_SESSION_ACTIONS_H
#define SKULK_SESSION_ACTIONS_H

#include "base/array.h"

#include <skulk/world.h>

typedef struct pending_action {
    uint64_t id;
    double due; ///< On the world's clock.
} pending_action;

/// In the order of their ids, which is the order in which they started.
typedef ARRAY(pending_action) action_list;

/// Notes an action that starts or is cancelled, and ignores other events. If memory runs out, the action
/// is finished at once.
void actions_note_event(action_list *actions, skulk_world *world, const skulk_event *event);

/// Finishes the actions that are due by the end of a step of `dt` seconds.
void actions_finish_due(action_list *actions, skulk_world *world, double dt);

#endif
