// The public calls of skulk/monitor.h.
#include "brain/monitor.h"

#include "world/world.h"

const skulk_engine *skulk_engine_of(const skulk_world *world) {
    return world ? brain_engine(world->brain) : NULL;
}

skulk_status skulk_engine_set_monitor(skulk_world *world, skulk_monitor *function, void *user) {
    TRY(world_enter(world));
    monitor_set(world->brain, (monitor){function, user});
    return SKULK_OK;
}

skulk_status skulk_engine_tracks(skulk_world *world, skulk_agent id,
                                 void (*visit)(void *user, const skulk_engine_track *track), void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    monitor_show_tracks(world->brain, agent, visit, user);
    return SKULK_OK;
}
