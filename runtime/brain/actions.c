// Starts and ends actions, and tells the host of each.
#include "brain/actions.h"

#include "brain/events.h"
#include "brain/internal.h"
#include "brain/link_tracks.h"
#include "brain/open_actions.h"
#include "brain/values.h"

#include <inttypes.h>

skulk_status actions_start(brain *brain, agent *actor, const char *name, skulk_value data, track *waiter,
                           action **out) {
    action *action;
    TRY(open_actions_create(brain, name, waiter, &action));

    skulk_event request = {.kind = SKULK_EVENT_ACTION, .name = name, .data = data, .action = action->id};
    skulk_status status = events_post(brain, actor, request);
    if (status != SKULK_OK) {
        open_actions_destroy(brain, action);
        return status;
    }

    open_actions_add(brain, action, actor);
    *out = action;
    return SKULK_OK;
}

skulk_status actions_finish(brain *brain, uint64_t id, const skulk_value *result) {
    if (id == 0 || id > brain->last_action_id)
        return error_set(brain->error, SKULK_INVALID, "no action has had the id %" PRIu64, id);

    action *action = open_actions_find(brain, id);
    if (!action) return SKULK_OK;

    skulk_value value = result->kind == SKULK_NIL ? skulk_boolean(true) : *result;
    TRY(values_keep_plain(brain, &value, "the result", &action->result));
    open_actions_conclude(brain, action, OUTCOME_DONE);
    return SKULK_OK;
}

// The action must have been closed before this. The event may overflow the host's queue, which drops the
// request of an open action and concludes it.
static void notify_cancelled(brain *brain, const agent *actor, uint64_t id, uint32_t name) {
    ASSERT(!open_actions_find(brain, id));
    skulk_event event = {.kind = SKULK_EVENT_CANCELLED, .name = name_text(brain, name), .action = id};
    events_notify(brain, actor, event);
}

void actions_cancel(brain *brain, action *action) {
    const agent *actor = action->actor;
    open_actions_close(brain, action);
    if (actor) notify_cancelled(brain, actor, action->id, action->name);
    open_actions_destroy(brain, action);
}

static void abort_action(brain *brain, action *action) {
    // Concluding a crossing frees it, so what the event needs is kept aside.
    const agent *actor = action->actor;
    uint64_t id = action->id;
    uint32_t name = action->name;
    names_retain(&brain->names, name);

    open_actions_conclude(brain, action, OUTCOME_GONE);
    notify_cancelled(brain, actor, id, name);
    names_release(&brain->names, name);
}

void actions_abort_all(brain *brain, agent *agent) {
    while (agent->actions) abort_action(brain, agent->actions);
}

void actions_abort_crossing(brain *brain, agent *agent) {
    link_tracks_abort(brain, agent);

    action *crossing = open_actions_crossing(agent);
    if (crossing) abort_action(brain, crossing);
}
