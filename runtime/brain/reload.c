// Swaps new versions of behaviours in. All that can fail is done before anything changes.
#include "brain/reload.h"

#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/link_tracks.h"
#include "brain/prefetch.h"
#include "brain/registry.h"
#include "brain/states.h"
#include "brain/tracks.h"

// Restarting agents.

// Remembers the last answer, since agents of one behaviour mostly come together.
typedef struct params_comparison {
    const behaviour *old;
    bool are_same;
} params_comparison;

// Whether the core has all that the agent's fields say already. Most edits leave the core's params alone. A
// script may have changed a table of costs, though, and a load, whose `old` is the present version, has
// applied nothing.
static bool has_applied_fields(const brain *brain, const agent *agent, const behaviour *old,
                               params_comparison *comparison) {
    const behaviour *present = agent_behaviour(brain, agent);
    if (old == present || agent->is_faulted) return false;
    if (old->has_core_state_params || present->has_core_state_params) return false;

    if (comparison->old != old)
        *comparison = (params_comparison){old, fields_have_same_core_params(old, present)};
    return comparison->are_same && !field_list_find(&agent->fields, NAME_COSTS);
}

// `old` is the version of its behaviour that the agent has been running.
static void restart_agent(brain *brain, agent *agent, const behaviour *old, bool revives,
                          params_comparison *comparison) {
    tracks_cancel_to_restart(brain, agent);
    bool needs_fields = agent->exists && !has_applied_fields(brain, agent, old, comparison);
    if (revives) agent->is_faulted = false;

    if (needs_fields && fields_apply(brain, agent) != SKULK_OK)
        lifecycle_fault(brain, agent, brain->error->message);

    agents_wake(brain, agent);
    memories_prune(brain, agent);
    awareness_wake(brain, agent);
    if (old != agent_behaviour(brain, agent)) link_tracks_follow_reload(brain, agent);
    states_migrate(brain, agent, old);
}

static agent *agent_in_any_slot(const brain *brain, uint32_t slot) {
    return slot < brain->sim.slots.count ? agent_in_slot(brain, slot) : NULL;
}

typedef enum restart_scope {
    RESTART_ALL,     // Those that have faulted stay so.
    RESTART_FAULTED, // They are revived.
    RESTART_REPLACED // Those whose behaviour has a new version; and the faulted, which are revived.
} restart_scope;

// `replaced` is for RESTART_REPLACED alone. By index, it has the old version of each behaviour, or NULL.
static void restart_agents(brain *brain, restart_scope scope, behaviour *const *replaced) {
    // Agents that the restarts spawn are in the new code already.
    uint64_t first_new_serial = brain->sim.agent_ids.next_serial;
    params_comparison comparison = {0};
    budget_begin_period(brain);
    brain->busy_depth++;

    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        prefetch_agents_after(brain, agent_in_any_slot, slot);
        agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent_has_behaviour(agent)) continue;
        if (agent->serial >= first_new_serial) continue;

        // A restart cannot be deferred as a turn can, so each gets the period's whole budget.
        brain->period_work = 0;

        // An agent that has faulted during this reload is still queued to unwind, and waits for the next.
        bool revives = scope != RESTART_ALL && agent->is_faulted && !agent->is_queued;
        const behaviour *present = agent_behaviour(brain, agent);
        const behaviour *old = scope == RESTART_REPLACED ? replaced[agent->behaviour_index] : NULL;
        if (scope == RESTART_ALL || old || revives)
            restart_agent(brain, agent, old ? old : present, revives, &comparison);
    }
    brain->busy_depth--;
}

void reload_restart_all(brain *brain) {
    restart_agents(brain, RESTART_ALL, NULL);
    brain->sim.is_just_loaded = true;
}

void reload_resume_after_load(brain *brain) {
    simulation *sim = &brain->sim;
    if (!sim->is_just_loaded) return;
    sim->is_just_loaded = false;

    // A save holds no actions, so a body whose link the host was playing asks for that again.
    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (agent) link_tracks_follow_reload(brain, agent);
    }

    restart_agents(brain, RESTART_FAULTED, NULL);
    states_settle(brain);
}

// Defining behaviours.

typedef struct definition {
    // By the index in the registry, with NULL where nothing changes. It holds the new versions until they are
    // swapped in, and from then on the old ones.
    behaviour **versions;
    uint32_t count; // How many behaviours the registry will have.
    bool replaces_any;
} definition;

// Finds the index for a new version. If one call defines a name twice, the later takes the earlier's place.
static uint32_t assign_index(const brain *brain, definition *definition, uint32_t name) {
    uint32_t index = registry_find(brain, name);
    if (index != NONE) {
        definition->replaces_any = true;
        return index;
    }

    for (index = brain->behaviours.count; index < definition->count; index++)
        if (definition->versions[index]->name == name) return index;
    return definition->count++;
}

static skulk_status compile_all(brain *brain, definition *definition, const skulk_behaviour *sources,
                                size_t count) {
    for (size_t i = 0; i < count; i++) {
        behaviour *behaviour;
        TRY(behaviour_create(brain, &sources[i], &behaviour));

        uint32_t index = assign_index(brain, definition, behaviour->name);
        behaviour_destroy(brain, definition->versions[index]);
        definition->versions[index] = behaviour;
    }

    if (!array_reserve(brain->memory, &brain->behaviours, definition->count))
        return error_no_memory(brain->error);
    return SKULK_OK;
}

// Whether any new version has deeper states or more timers than the one that it replaces.
static bool needs_more_room(const brain *brain, const definition *definition) {
    for (uint32_t index = 0; index < brain->behaviours.count; index++) {
        const behaviour *old = brain->behaviours.items[index];
        const behaviour *new_version = definition->versions[index];
        if (!new_version) continue;

        if (new_version->most_active_states > old->most_active_states) return true;
        if (new_version->timer_count > old->timer_count) return true;
    }
    return false;
}

// Gives each agent room for the states and timers of its new version, so that its restart cannot fail.
static skulk_status prepare_agents(brain *brain, const definition *definition) {
    if (brain->busy_depth > 0 || brain->is_stepping)
        return error_set(brain->error, SKULK_BUSY, "a behaviour cannot be replaced from inside a callback");
    if (!needs_more_room(brain, definition)) return SKULK_OK;

    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent_has_behaviour(agent)) continue;

        const behaviour *new_version = definition->versions[agent->behaviour_index];
        if (new_version) TRY(active_states_reserve(brain, agent, new_version, 0));
    }
    return SKULK_OK;
}

static void swap_versions(brain *brain, definition *definition) {
    behaviour_array *behaviours = &brain->behaviours;
    while (behaviours->count < definition->count) behaviours->items[behaviours->count++] = NULL;

    for (uint32_t index = 0; index < definition->count; index++) {
        behaviour *new_version = definition->versions[index];
        if (!new_version) continue;

        definition->versions[index] = behaviours->items[index];
        behaviours->items[index] = new_version;
    }
}

static skulk_status define(brain *brain, definition *definition, const skulk_behaviour *sources,
                           size_t count) {
    TRY(compile_all(brain, definition, sources, count));
    if (definition->replaces_any) TRY(prepare_agents(brain, definition));

    swap_versions(brain, definition);
    if (definition->replaces_any) restart_agents(brain, RESTART_REPLACED, definition->versions);
    return SKULK_OK;
}

skulk_status reload_define(brain *brain, const skulk_behaviour *sources, size_t count) {
    if (brain->is_staging) return registry_stage(brain, sources, count);

    definition definition = {.count = brain->behaviours.count};
    definition.versions = memory_zeroed(brain->memory, definition.count + count, sizeof *definition.versions);
    if (!definition.versions) return error_no_memory(brain->error);

    skulk_status status = define(brain, &definition, sources, count);

    // This frees the old versions or, after a failure, the new ones.
    for (uint32_t index = 0; index < definition.count; index++)
        behaviour_destroy(brain, definition.versions[index]);
    memory_free(brain->memory, definition.versions);

    states_settle(brain);
    return status;
}
