// The observer: a tool that sees a world's events, and may hold its steps back.
#include "world/world.h"

void skulk_observer_init(skulk_observer *observer) {
    if (observer) *observer = (skulk_observer){.size = sizeof *observer};
}

void world_close_observer(skulk_world *world) {
    skulk_observer closed = world->observer;
    world->observer = (skulk_observer){0};
    brain_set_event_tap(world->brain, NULL, NULL);

    world->is_observed = true;
    if (closed.close) closed.close(closed.user);
    world->is_observed = false;
}

skulk_status world_enter_unobserved(skulk_world *world, const char *verb) {
    TRY(world_enter_idle(world, verb));
    if (!world->is_observed) return SKULK_OK;
    return error_set(&world->error, SKULK_BUSY, "an observer cannot %s its world", verb);
}

skulk_status skulk_world_set_observer(skulk_world *world, const skulk_observer *observer) {
    TRY(world_enter_unobserved(world, "change the observer of"));

    skulk_observer chosen = {0};
    if (observer) skulk_observer_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, observer, "skulk_observer_init", &world->error));

    world_close_observer(world);
    world->observer = chosen;
    brain_set_event_tap(world->brain, chosen.event, chosen.user);
    return SKULK_OK;
}

const skulk_observer *skulk_world_observer(const skulk_world *world) {
    return world && world->observer.size > 0 ? &world->observer : NULL;
}

bool world_observer_allows_step(skulk_world *world) {
    if (!world->observer.before_step) return true;

    // The message of the host's last failure is not the observer's to replace.
    skulk_error hosts_error = world->error;
    world->is_observed = true;
    bool allows_step = world->observer.before_step(world->observer.user);
    world->is_observed = false;
    world->error = hosts_error;
    return allows_step;
}
