// The public calls of skulk/debug.h that explain an agent and serve an observer. sketches.c has the rest.
#include "nav/planning.h"
#include "world/world.h"

// Explaining.

// These looks are no part of the run.
static bool look_for_explanation(void *user, vec3 from, vec3 to) {
    skulk_world *world = user;
    const skulk_world_options *options = &world->options;

    world->refuses_calls = true;
    bool is_clear = options->sight(options->sight_user, swap_axes(world->up, from), swap_axes(world->up, to));
    world->refuses_calls = false;
    return is_clear;
}

skulk_status skulk_agent_explain(skulk_world *world, skulk_agent id, const skulk_verdict **verdicts,
                                 size_t *count) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, verdicts);
    NEED(world, count);

    host_sight sight = {.is_clear = world->options.sight ? look_for_explanation : NULL, .user = world};
    TRY(explain_agent(world->brain, agent, sight, &world->explanation));
    *verdicts = world->explanation.verdicts.items;
    *count = world->explanation.verdicts.count;
    return SKULK_OK;
}

// A load or a new level makes a new nav beside the old one, so the address tells those apart.
uint64_t skulk_inspect_level_version(const skulk_world *world) {
    if (!world) return 0;
    const nav *nav = brain_nav(world->brain);
    return ((uint64_t)(uintptr_t)nav << 16) + nav_obstacle_version(nav);
}

// The observer.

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
