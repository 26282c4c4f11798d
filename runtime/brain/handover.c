// Fills a handover, and matches its states. handover_agents.c applies it.
#include "brain/handover.h"

#include "base/bytes.h"
#include "brain/internal.h"
#include "brain/tracks.h"
#include "brain/waits.h"

void handover_free(brain *brain, handover *handover) {
    const skulk_allocator *memory = brain->memory;
    array_free(memory, &handover->behaviours);
    array_free(memory, &handover->states);
    map_free(memory, &handover->states_by_name);
    array_free(memory, &handover->objects);
    array_free(memory, &handover->codes);
    array_free(memory, &handover->tracks);
    map_free(memory, &handover->problems);
    array_free(memory, &handover->timers);
}

skulk_status handover_attach_keeper(brain *brain, const skulk_keeper *keeper) {
    bool has_saves = keeper->pack && keeper->prepare && keeper->unpack && keeper->drop;
    if (!keeper->is_on || !has_saves || !keeper->carry_over || !keeper->note_restarts)
        return error_set(brain->error, SKULK_INVALID, "the keeper lacks a function");
    if (!brain->engine.function || brain->keeper.is_on)
        return error_set(brain->error, SKULK_INVALID,
                         "a keeper needs an engine that has a \"function\", and no keeper yet");

    brain->keeper = *keeper;
    return SKULK_OK;
}

bool handover_is_on(const brain *brain) {
    return brain->keeper.is_on && brain->keeper.is_on(brain->engine.user);
}

skulk_keeping handover_keeping(const handover *handover) {
    return (skulk_keeping){.objects = handover->objects.items,
                           .object_count = handover->objects.count,
                           .codes = handover->codes.items,
                           .code_count = handover->codes.count,
                           .tracks = handover->tracks.items,
                           .track_count = handover->tracks.count,
                           .culprit_object = SIZE_MAX,
                           .culprit_track = SIZE_MAX};
}

// States.

static uint64_t key_of_state(uint32_t index, uint32_t name) { return ((uint64_t)index + 1) << 32 | name; }

static uint32_t digest_rules(const behaviour *behaviour, const state *state) {
    uint64_t digest = 0;
    for (uint32_t i = state->rules.first; i < state->rules.end; i++) {
        const rule *rule = &behaviour->rules.items[i];
        uint32_t end = i + 1 < behaviour->rules.count ? rule[1].first_timer : behaviour->timer_count;
        if (end != rule->first_timer) digest = digest * 31 + hash_bytes(rule->label, strlen(rule->label));
    }
    return (uint32_t)digest;
}

static uint32_t digest_build(const brain *brain, const behaviour *behaviour, const state *state) {
    uint64_t digest = state->depth * 2 + state->is_final;
    for (uint32_t i = state->rules.first; i < state->rules.end; i++) {
        const char *label = behaviour->rules.items[i].label;
        digest = digest * 31 + hash_bytes(label, strlen(label));
    }
    for (uint32_t i = state->handlers.first; i < state->handlers.end; i++) {
        const char *event = name_text(brain, behaviour->handlers.items[i].event);
        digest = digest * 31 + hash_bytes(event, strlen(event));
    }
    return (uint32_t)digest;
}

bool handover_add_state(brain *brain, handover *handover, uint32_t index, old_state state) {
    uint32_t name = state.name;
    while (handover->behaviours.count <= index)
        if (!array_push(brain->memory, &handover->behaviours, (index_range){0})) return false;

    uint32_t number = handover->states.count;
    if (!array_push(brain->memory, &handover->states, state)) return false;
    map_value *known = map_put(brain->memory, &handover->states_by_name, key_of_state(index, name));
    if (!known) return false;

    known->number = number;
    if (name == NONE) handover->behaviours.items[index].first = number;
    handover->behaviours.items[index].end = number + 1;
    return true;
}

bool handover_add_behaviour(brain *brain, handover *handover, uint32_t index, const behaviour *version) {
    for (uint32_t i = 0; i < version->states.count; i++) {
        const state *state = behaviour_state(version, i);
        index_range codes = {.first = handover->codes.count};
        for (uint32_t code = state->tracks.first; code < state->tracks.end; code++)
            if (!array_push(brain->memory, &handover->codes, version->tracks.items[code].user)) return false;
        codes.end = handover->codes.count;

        uint32_t name = i == ROOT_STATE ? NONE : state->name;
        old_state old = {name, digest_rules(version, state), digest_build(brain, version, state), codes,
                         NONE};
        if (!handover_add_state(brain, handover, index, old)) return false;
    }
    return true;
}

const old_state *handover_find_state(const handover *handover, uint32_t index, uint32_t name) {
    const map_value *known = map_find(&handover->states_by_name, key_of_state(index, name));
    return known ? &handover->states.items[known->number] : NULL;
}

// A state is known by one of its tracks. One that has none is known by its rules, unless it has none of those
// either, and no states of its own.
static bool is_same_state(const brain *brain, const handover *handover, const old_state *old,
                          const behaviour *present, const state *state) {
    if (old->codes.first == old->codes.end) {
        bool has_something = state->rules.first < state->rules.end || state->start != NONE;
        return has_something && state->tracks.first == state->tracks.end &&
               digest_build(brain, present, state) == old->build;
    }

    for (uint32_t i = old->codes.first; i < old->codes.end; i++)
        for (uint32_t j = state->tracks.first; j < state->tracks.end; j++)
            if (handover->codes.items[i] == present->tracks.items[j].user) return true;
    return false;
}

// NONE unless just one of the new states is the old one.
static uint32_t find_renamed(const brain *brain, const handover *handover, uint32_t index,
                             const behaviour *present, const old_state *old) {
    uint32_t found = NONE;
    for (uint32_t i = ROOT_STATE + 1; i < present->states.count; i++) {
        const state *state = behaviour_state(present, i);
        if (handover_find_state(handover, index, state->name) ||
            !is_same_state(brain, handover, old, present, state))
            continue;
        if (found != NONE) return NONE;
        found = i;
    }
    return found;
}

void handover_match_states(const brain *brain, handover *handover) {
    for (uint32_t index = 0; index < handover->behaviours.count; index++) {
        const behaviour *present = brain->behaviours.items[index];
        index_range states = handover->behaviours.items[index];

        for (uint32_t i = states.first; i < states.end; i++) {
            old_state *old = &handover->states.items[i];
            old->present = old->name == NONE ? ROOT_STATE : behaviour_find_state(present, old->name);
            if (old->present == NONE) old->present = find_renamed(brain, handover, index, present, old);
        }
    }
}

index_range handover_timers(const behaviour *present, const old_state *old) {
    const state *state = old && old->present != NONE ? behaviour_state(present, old->present) : NULL;
    index_range timers = state ? behaviour_timers(present, state) : (index_range){0};
    return timers.first < timers.end && digest_rules(present, state) == old->rules ? timers
                                                                                   : (index_range){0};
}

// Objects and tracks.

bool handover_list_objects(brain *brain, handover *handover) {
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        for (uint32_t i = 0; agent && i < agent->fields.count; i++) {
            const skulk_value *value = &agent->fields.items[i].value;
            if (value->kind == SKULK_OBJECT &&
                !array_push(brain->memory, &handover->objects, value->as.object))
                return false;
        }
    }
    return true;
}

static bool list_tracks(brain *brain, handover *handover, const track *list) {
    for (const track *track = list; track; track = track->next) {
        if (!track_is_suspended(track)) continue;
        if (!array_push(brain->memory, &handover->tracks, (skulk_kept_track){.memory = track->memory}))
            return false;
        if (track_has_branches(track) && !list_tracks(brain, handover, track->on.branches)) return false;
    }
    return true;
}

bool handover_list_tracks(brain *brain, handover *handover, const agent *agent) {
    for (uint32_t depth = 0; depth < agent->depth; depth++)
        if (!list_tracks(brain, handover, agent_state_at(agent, depth)->tracks)) return false;
    return true;
}

void handover_strand(brain *brain, handover *handover, const track *track, const char *problem) {
    map_value *known = map_put(brain->memory, &handover->problems, (uintptr_t)track);
    if (!known) handover->restarts_all = true;
    if (known && !known->pointer) known->pointer = (void *)problem;
}

bool handover_has_agent(const handover *handover, const agent *agent) {
    uint32_t index = agent->behaviour_index;
    return index < handover->behaviours.count && handover->behaviours.items[index].end > 0;
}

// A reload.

// The condition may have been edited. It counts from when it did, and keeps its timers if it has as many.
static bool renew_condition(brain *brain, track *track, const skulk_condition *source) {
    awaited_condition *renewed;
    if (waits_compile_condition(brain, source, &renewed) != SKULK_OK) return false;

    awaited_condition *old = track->on.condition;
    renewed->since = old->since;
    renewed->senses_now = old->senses_now;
    uint32_t count = awaited_timer_count(old);
    if (count == awaited_timer_count(renewed))
        memcpy(awaited_timers(renewed), awaited_timers(old), count * sizeof(double));

    tracks_free_condition(brain, old);
    track->on.condition = renewed;
    return true;
}

// Takes what the engine has said of a track and its branches. `root` is the state's track that it belongs to.
static void take_results(brain *brain, handover *handover, const track *root, track *track,
                         uint32_t *number) {
    if (!track_is_suspended(track)) return;

    const skulk_kept_track *result = &handover->tracks.items[(*number)++];
    if (result->problem) handover_strand(brain, handover, root, result->problem);
    if (result->condition && track->wait == WAIT_CONDITION &&
        !renew_condition(brain, track, result->condition))
        handover_strand(brain, handover, root, "the condition that it waits for cannot be used");

    for (struct track *branch = track_has_branches(track) ? track->on.branches : NULL; branch;
         branch = branch->next)
        take_results(brain, handover, root, branch, number);
}

static bool fill_for_reload(brain *brain, handover *handover, behaviour *const *replaced) {
    for (uint32_t index = 0; index < brain->behaviours.count; index++) {
        const behaviour *present = brain->behaviours.items[index];
        const behaviour *old = replaced[index] ? replaced[index] : present;
        if (handover_covers(old) && handover_covers(present) &&
            !handover_add_behaviour(brain, handover, index, old))
            return false;
        if (!array_reserve(brain->memory, &handover->timers, old->timer_count)) return false;
    }

    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (agent && handover_has_agent(handover, agent) && !handover_list_tracks(brain, handover, agent))
            return false;
    }
    return handover_list_objects(brain, handover);
}

void handover_begin_reload(brain *brain, handover *handover, behaviour *const *replaced) {
    handover->restarts_all = !fill_for_reload(brain, handover, replaced);
    if (handover->restarts_all) return;

    skulk_keeping keeping = handover_keeping(handover);
    handover->restarts_all = brain->keeper.carry_over(brain->engine.user, &keeping, brain->error) != SKULK_OK;
    if (handover->restarts_all) return;
    handover_match_states(brain, handover);

    uint32_t number = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (!agent || !handover_has_agent(handover, agent)) continue;

        for (uint32_t depth = 0; depth < agent->depth; depth++)
            for (track *track = agent_state_at(agent, depth)->tracks; track; track = track->next)
                take_results(brain, handover, track, track, &number);
    }
}
