// The public calls through which the host takes events and finishes actions.
#include "brain/events.h"
#include "brain/actions.h"
#include "brain/open_actions.h"
#include "world/world.h"

const skulk_event *skulk_world_next_event(skulk_world *world) {
    return world_enter(world) == SKULK_OK ? events_take(world->brain) : NULL;
}

const char *skulk_event_kind_name(skulk_event_kind kind) {
    switch (kind) {
    case SKULK_EVENT_STATE: return "state";
    case SKULK_EVENT_EMIT: return "emit";
    case SKULK_EVENT_ACTION: return "action";
    case SKULK_EVENT_CANCELLED: return "cancelled";
    case SKULK_EVENT_MESSAGE: return "message";
    case SKULK_EVENT_SPAWNED: return "spawned";
    case SKULK_EVENT_REMOVED: return "removed";
    case SKULK_EVENT_ARRIVED: return "arrived";
    case SKULK_EVENT_LOG: return "log";
    case SKULK_EVENT_ERROR: return "error";
    case SKULK_EVENT_RELOAD: return "reload";
    case SKULK_EVENT_TRAPPED: return "trapped";
    case SKULK_EVENT_UNGROUNDED: return "ungrounded";
    }
    return "";
}

skulk_status skulk_world_finish(skulk_world *world, uint64_t action, skulk_value result) {
    RECORD(world, COMMAND_FINISH, .integer = action, .value = result);
    TRY(world_enter(world));
    return actions_finish(world->brain, action, &result);
}

skulk_status skulk_world_open_actions(skulk_world *world, uint64_t *actions, size_t capacity, size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);
    if (capacity > 0) NEED(world, actions);

    *count = open_actions_list(world->brain, actions, capacity);
    return SKULK_OK;
}
