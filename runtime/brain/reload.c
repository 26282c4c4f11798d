// Swaps new versions of behaviours in. All that can fail is done before anything changes.
#include "brain/reload.h"

#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/brain.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/events.h"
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

typedef enum restart_scope {
    RESTART_ALL,     // Those that have faulted stay so.
    RESTART_FAULTED, // They are revived.
    RESTART_REPLACED // Those whose behaviour has a new version; and the faulted, which are revived.
} restart_scope;

typedef struct restart {
    restart_scope scope;
    behaviour *const *replaced; // For RESTART_REPLACED: by index, the old version of each behaviour, or NULL.
    handover *handover;         // NULL unless tracks are kept.
    bool has_edited_save;
    params_comparison comparison;
} restart;

static bool keeps_tracks(const restart *restart, const agent *agent) {
    return restart->handover && !restart->handover->restarts_all &&
           handover_has_agent(restart->handover, agent);
}

// A track of any behaviour may have been running a function from a file that has changed.
static bool may_be_stranded(const restart *restart) {
    const handover *handover = restart->handover;
    return handover && (handover->restarts_all || handover->problems.count > 0);
}

// `old` is the version of its behaviour that the agent has been running.
static void restart_agent(brain *brain, agent *agent, const behaviour *old, bool revives, restart *restart) {
    bool is_replaced = old != agent_behaviour(brain, agent);
    bool is_handed_over = keeps_tracks(restart, agent);
    uint32_t innermost = agent->state;
    if (is_handed_over)
        innermost =
            handover_agent(brain, restart->handover, agent, old, is_replaced || restart->has_edited_save);
    else
        tracks_cancel_to_restart(brain, agent);

    bool needs_fields = agent->exists && !has_applied_fields(brain, agent, old, &restart->comparison);
    if (revives) agent->is_faulted = false;

    if (needs_fields) {
        bool plays_on = restart->scope == RESTART_ALL && is_handed_over && !restart->has_edited_save;
        skulk_status status = plays_on ? fields_apply_as_saved(brain, agent) : fields_apply(brain, agent);
        if (status != SKULK_OK) lifecycle_fault(brain, agent, brain->error->message);
    }

    agents_wake(brain, agent);
    memories_prune(brain, agent);
    awareness_wake(brain, agent);
    if (is_replaced) link_tracks_follow_reload(brain, agent);
    states_migrate(brain, agent, old, innermost, is_handed_over);
}

static agent *agent_in_any_slot(const brain *brain, uint32_t slot) {
    return slot < brain->sim.slots.count ? agent_in_slot(brain, slot) : NULL;
}

static void restart_agents(brain *brain, restart restart) {
    // Agents that the restarts spawn are in the new code already.
    uint64_t first_new_serial = brain->sim.agent_ids.next_serial;
    restart_scope scope = restart.scope;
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
        const behaviour *old = scope == RESTART_REPLACED ? restart.replaced[agent->behaviour_index] : NULL;
        if (scope == RESTART_ALL || old || revives || (may_be_stranded(&restart) && handover_covers(present)))
            restart_agent(brain, agent, old ? old : present, revives, &restart);
    }
    brain->busy_depth--;
}

void reload_restart_all(brain *brain) {
    restart_agents(brain, (restart){.scope = RESTART_ALL});
    brain->sim.is_just_loaded = true;
}

void reload_hand_over_all(brain *brain, handover *handover, bool is_edited) {
    restart_agents(brain,
                   (restart){.scope = RESTART_ALL, .handover = handover, .has_edited_save = is_edited});
    brain->sim.is_just_loaded = is_edited;

    char text[RESTARTS_TEXT_SIZE + 64] = "the save is from other scripts";
    size_t length = strlen(text);
    handover_describe_restarts(brain, handover, text + length, sizeof text - length);
    if (text[length]) events_notify(brain, NULL, (skulk_event){.kind = SKULK_EVENT_RELOAD, .message = text});
}

void reload_resume_after_load(brain *brain) {
    simulation *sim = &brain->sim;
    if (!sim->is_just_loaded) return;
    sim->is_just_loaded = false;

    // A body whose link the host was playing asks for that again, unless the save has held the action.
    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (agent) link_tracks_follow_reload(brain, agent);
    }

    restart_agents(brain, (restart){.scope = RESTART_FAULTED});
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
    if (brain_is_busy(brain))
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

static void hand_over(brain *brain, behaviour *const *replaced) {
    handover handover = {0};
    brain->busy_depth++;
    handover_begin_reload(brain, &handover, replaced);
    brain->busy_depth--;
    restart_agents(brain, (restart){.scope = RESTART_REPLACED, .replaced = replaced, .handover = &handover});

    char text[RESTARTS_TEXT_SIZE];
    handover_describe_restarts(brain, &handover, text, sizeof text);
    if (text[0]) brain->keeper.note_restarts(brain->engine.user, text);
    handover_free(brain, &handover);
}

static skulk_status define(brain *brain, definition *definition, const skulk_behaviour *sources,
                           size_t count) {
    TRY(compile_all(brain, definition, sources, count));
    if (definition->replaces_any) TRY(prepare_agents(brain, definition));

    swap_versions(brain, definition);

    // An engine defines nothing when it has reloaded only modules that no behaviour needs to load.
    bool is_reload = definition->replaces_any || (count == 0 && !brain_is_busy(brain));
    if (is_reload && handover_is_on(brain))
        hand_over(brain, definition->versions);
    else if (definition->replaces_any)
        restart_agents(brain, (restart){.scope = RESTART_REPLACED, .replaced = definition->versions});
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
