// Makes and frees the scheduler and its simulation.
#include "brain/brain.h"

#include "brain/actions.h"
#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/edition.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/messages.h"
#include "brain/registry.h"
#include "brain/spawn.h"
#include "brain/states.h"
#include "brain/tombstones.h"
#include "nav/edits.h"

// The simulation.

nav *brain_nav(const brain *brain) { return brain->sim.nav; }
crowd *brain_crowd(const brain *brain) { return brain->sim.crowd; }
random_stream *brain_random(brain *brain) { return &brain->sim.random; }
double brain_time(const brain *brain) { return brain->sim.time; }
double brain_dt(const brain *brain) { return brain->sim.dt; }

skulk_status brain_create_crowd(brain *brain, uint64_t seed) {
    simulation *sim = &brain->sim;
    ASSERT(sim->nav && !sim->crowd);

    TRY(crowd_create(brain->memory, sim->nav, brain->jobs, seed, &sim->crowd, brain->error));
    senses_init(&sim->senses, brain->memory, sim->nav, sim->crowd, brain->host_sight);
    return SKULK_OK;
}

void brain_free_simulation(brain *brain) {
    simulation *sim = &brain->sim;
    const skulk_allocator *memory = brain->memory;

    messages_free(brain);
    tellings_free(brain);
    path_noises_free(brain);
    walked_ranges_free(brain);
    noises_free(brain);
    awareness_free(brain);
    for (uint32_t slot = 0; slot < sim->slots.count; slot++) spawn_free_agent(brain, sim->slots.items[slot]);
    tactics_free(brain);
    tombstones_free(brain);

    array_free(memory, &sim->slots);
    array_free(memory, &sim->free_slots);
    array_free(memory, &sim->watched_tags);
    array_free(memory, &sim->due);
    alarms_free(memory, &sim->time_alarms);
    alarms_free(memory, &sim->odometer_alarms);
    map_free(memory, &sim->open_actions);
    map_free(memory, &sim->agents_by_serial);

    senses_free(&sim->senses);
    if (sim->crowd) crowd_destroy(sim->crowd);
    if (sim->nav) nav_destroy(sim->nav);

    // The engine may still let go of agents as it closes, and their ids are checked then.
    *sim = (simulation){
        .agent_ids = sim->agent_ids, .obstacle_ids = sim->obstacle_ids, .request_ids = sim->request_ids};
}

void brain_adopt_nav(brain *brain, nav *nav) {
    simulation *sim = &brain->sim;
    point_requests_leave_nav(brain);
    path_noises_leave_nav(brain);
    walked_ranges_leave_nav(brain);

    nav_destroy(sim->nav);
    sim->nav = nav;
    senses_set_nav(&sim->senses, nav);
}

static skulk_status replace_nav(brain *brain, const skulk_level *level) {
    nav *nav;
    TRY(nav_create_heir(brain->sim.nav, level, &nav, brain->error));

    skulk_status status = crowd_change_nav(brain->sim.crowd, nav, brain->error);
    if (status == SKULK_OK)
        brain_adopt_nav(brain, nav);
    else
        nav_destroy(nav);
    return status;
}

// A body that a new level leaves without a floor stays there only in edition 2, and not in a wall.
static void ground_if_need_be(brain *brain, const agent *agent, const skulk_level *level) {
    crowd *crowd = brain->sim.crowd;
    if (!crowd_is_ungrounded(crowd, agent->slot)) return;

    size_t wall;
    skulk_vec at = swap_axes(brain->up, crowd_position(crowd, agent->slot));
    if (brain->edition < EDITION_2 || skulk_level_find_wall(level, at, &wall))
        crowd_ground(crowd, agent->slot);
}

skulk_status brain_change_level(brain *brain, const skulk_level *level) {
    TRY(replace_nav(brain, level));

    // The old level's links are gone, and the names in `costs` have other ids in the new one.
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent->has_body) continue;

        ground_if_need_be(brain, agent, level);

        // It may have slept in the trust that a wall would stay.
        agents_wake(brain, agent);
        actions_abort_crossing(brain, agent);
        if (fields_apply_costs(brain, agent) != SKULK_OK)
            lifecycle_fault(brain, agent, brain->error->message);
    }

    states_settle(brain);
    return SKULK_OK;
}

// The script engine.

skulk_engine brain_default_engine(void) {
    return (skulk_engine){.size = sizeof(skulk_engine),
                          .agent_budget = LARGEST_BUDGET,
                          .step_budget = LARGEST_BUDGET,
                          .memory_budget = SIZE_MAX};
}

skulk_status brain_attach_engine(brain *brain, const skulk_engine *engine) {
    if (brain->has_engine) return error_set(brain->error, SKULK_INVALID, "the world has its scripts already");

    brain->has_engine = true;
    brain->engine = *engine;
    if (engine->agent_budget > LARGEST_BUDGET) brain->engine.agent_budget = LARGEST_BUDGET;
    if (engine->step_budget > LARGEST_BUDGET) brain->engine.step_budget = LARGEST_BUDGET;
    return SKULK_OK;
}

const skulk_engine *brain_engine(const brain *brain) { return &brain->engine; }

// Making and freeing.

static void init_ids(brain *brain) {
    // Nothing in a run depends on this address. It only lets one world tell another's ids from its own.
    uint32_t stamp = (uint32_t)random_mix((uintptr_t)brain->world);

    brain->agent_history.first_stamp = stamp;
    brain->obstacle_history.first_stamp = stamp;
    brain->request_history.first_stamp = stamp;
    brain->sim.agent_ids = id_generation_first(stamp);
    brain->sim.obstacle_ids = id_generation_first(stamp);
    brain->sim.request_ids = id_generation_first(stamp);
}

skulk_status brain_create(const brain_setup *setup, brain **out) {
    brain *brain = memory_take(setup->memory, 1, sizeof *brain);
    if (!brain) return error_no_memory(setup->error);

    *brain = (struct brain){.world = setup->world,
                            .memory = setup->memory,
                            .error = setup->error,
                            .up = skulk_level_up(setup->level),
                            .edition = setup->edition,
                            .least_edition = setup->edition,
                            .engine = brain_default_engine(),
                            .jobs = setup->jobs,
                            .host_sight = setup->host_sight};
    recycler_init(&brain->pool, setup->memory);
    brain->names.memory = brain_pool(brain);
    brain->sim.random.state = random_mix(setup->seed);
    init_ids(brain);
    *out = brain;

    TRY(core_fields_intern_names(brain));
    TRY(nav_create(brain->memory, setup->level, &brain->sim.nav, brain->error));
    return brain_create_crowd(brain, setup->seed);
}

void brain_destroy(brain *brain) {
    if (!brain) return;
    const skulk_allocator *memory = brain->memory;

    // The engine closes once every object has been released. It may call back meanwhile, which must settle
    // nothing.
    brain->busy_depth++;
    brain_free_simulation(brain);
    registry_free(brain);
    if (brain->engine.close) brain->engine.close(brain->engine.user);

    events_free(brain);
    array_free(memory, &brain->test_results);
    array_free(memory, &brain->candidates);
    id_history_free(memory, &brain->agent_history);
    id_history_free(memory, &brain->obstacle_history);
    id_history_free(memory, &brain->request_history);
    holds_free(memory, &brain->holds);
    names_free(&brain->names);
    recycler_empty(&brain->pool);
    memory_free(memory, brain);
}

// Being busy.

bool brain_is_busy(const brain *brain) { return brain->busy_depth > 0 || brain->is_stepping; }

void brain_begin_busy(brain *brain) { brain->busy_depth++; }

void brain_end_busy(brain *brain) {
    ASSERT(brain->busy_depth > 0);
    brain->busy_depth--;
    states_settle(brain);
}

void brain_set_engine_busy(brain *brain, bool is_busy) {
    if (is_busy) {
        brain->engine_busy_depth++;
        brain_begin_busy(brain);
    } else if (brain->engine_busy_depth > 0) {
        brain->engine_busy_depth--;
        brain_end_busy(brain);
    }
}

void brain_set_stepping(brain *brain, bool is_stepping) { brain->is_stepping = is_stepping; }

// Timing.

void brain_set_event_tap(brain *brain, void (*tap)(void *user, const skulk_event *event), void *user) {
    brain->event_tap = tap;
    brain->event_tap_user = user;
}

void brain_set_clock(brain *brain, double (*clock)(void *user), void *user) {
    brain->clock = clock;
    brain->clock_user = user;
}

double brain_read_clock(const brain *brain) { return read_clock(brain); }

void brain_reset_timings(brain *brain) {
    for (uint32_t i = 0; i < brain->behaviours.count; i++) {
        behaviour *behaviour = brain->behaviours.items[i];
        behaviour->seconds = 0;
        behaviour->turns = 0;
    }
}
