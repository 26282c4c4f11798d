// Times the actions that scripts start, and finishes them.
#include "session/actions.h"

#include <stdlib.h>

/// An action that is due within this many seconds of a step's end is due in that step.
#define TIME_TOLERANCE 1e-9

static void start_action(action_list *actions, skulk_world *world, const skulk_event *event) {
    double seconds = skulk_value_number(skulk_value_get(event->data, "seconds"), 0);
    pending_action action = {event->action, skulk_world_time(world) + (seconds > 0 ? seconds : 0)};
    if (!array_push(NULL, actions, action)) skulk_world_finish(world, action.id, skulk_nil());
}

static int compare_id_with_action(const void *id, const void *action) {
    uint64_t left = *(const uint64_t *)id;
    uint64_t right = ((const pending_action *)action)->id;
    return (left > right) - (left < right);
}

/// Makes the action due at once. Finishing it then does nothing but take it off the list, where a long one
/// would otherwise stay for its whole length.
static void cancel_action(action_list *actions, uint64_t id) {
    if (actions->count == 0) return;

    pending_action *action =
        bsearch(&id, actions->items, actions->count, sizeof *action, compare_id_with_action);
    if (action) action->due = 0;
}

void actions_note_event(action_list *actions, skulk_world *world, const skulk_event *event) {
    if (event->kind == SKULK_EVENT_ACTION) start_action(actions, world, event);
    if (event->kind == SKULK_EVENT_CANCELLED) cancel_action(actions, event->action);
}

void actions_finish_due(action_list *actions, skulk_world *world, double dt) {
    double end_of_step = skulk_world_time(world) + dt + TIME_TOLERANCE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < actions->count; i++) {
        pending_action action = actions->items[i];
        if (action.due <= end_of_step)
            skulk_world_finish(world, action.id, skulk_nil());
        else
            actions->items[kept++] = action;
    }
    actions->count = kept;
}
