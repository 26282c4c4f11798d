// The public calls through which the host takes events, finishes actions, and makes noises.
#include "brain/events.h"
#include "brain/actions.h"
#include "brain/messages.h"
#include "brain/queries.h"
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
    }
    return "";
}

skulk_status skulk_world_finish(skulk_world *world, uint64_t action, skulk_value result) {
    TRY(world_enter(world));
    return actions_finish(world->brain, action, &result);
}

skulk_status skulk_world_noise(skulk_world *world, const char *name, skulk_vec at, double radius) {
    vec3 point;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(world_read_point(world, "at", at, &point));
    TRY(world_check_distance(world, "radius", radius));

    slot_list listeners;
    TRY(queries_within(world->brain, point, radius, NULL, &listeners));
    if (listeners.count == 0) return SKULK_OK;

    // Listeners get the point, so "on the ground" must become a real height.
    if (is_ground(point.z)) {
        vec3 on_floor;
        TRY(world_snap(world, point, 0, &on_floor));
        point.z = on_floor.z;
    }
    return messages_send_noise(world->brain, listeners, name, point);
}
