// Keeps open actions in a map by id, and in a list on each actor.
#include "brain/open_actions.h"

#include "brain/internal.h"
#include "brain/track.h"
#include "brain/values.h"

skulk_status open_actions_create(brain *brain, const char *name, track *waiter, action **out) {
    map *table = &brain->sim.open_actions;
    if (!map_reserve(brain->memory, table, (size_t)table->count + 1)) return error_no_memory(brain->error);

    action *action = memory_take(brain_pool(brain), 1, sizeof *action);
    if (!action) return error_no_memory(brain->error);
    *action = (struct action){.id = brain->last_action_id + 1, .waiter = waiter, .name = NONE};

    skulk_status status = names_hold(&brain->names, name, "the action's name", &action->name, brain->error);
    if (status != SKULK_OK) {
        open_actions_destroy(brain, action);
        return status;
    }

    *out = action;
    return SKULK_OK;
}

void open_actions_add(brain *brain, action *action, agent *actor) {
    ASSERT(!action->actor && action->id == brain->last_action_id + 1);
    brain->last_action_id++;
    open_actions_reopen(brain, action, actor);
}

void open_actions_reopen(brain *brain, action *action, agent *actor) {
    action->actor = actor;
    action->next = actor->actions;
    actor->actions = action;

    map_value *entry = map_put(brain->memory, &brain->sim.open_actions, action->id);
    ASSERT(entry);
    entry->pointer = action;
}

action *open_actions_find(const brain *brain, uint64_t id) {
    const map_value *entry = map_find(&brain->sim.open_actions, id);
    return entry ? entry->pointer : NULL;
}

size_t open_actions_list(const brain *brain, uint64_t *ids, size_t capacity) {
    size_t count = brain->sim.open_actions.count;
    if (count == 0 || count > capacity) return count;

    size_t listed = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        for (const action *action = agent ? agent->actions : NULL; action; action = action->next)
            ids[listed++] = action->id;
    }

    ASSERT(listed == count);
    sort_keys(ids, count);
    return count;
}

action *open_actions_crossing(const agent *agent) {
    action *action = agent->actions;
    while (action && action->waiter) action = action->next;
    return action;
}

void open_actions_close(brain *brain, action *action) {
    if (!action->actor) return;

    struct action **link = &action->actor->actions;
    while (*link != action) link = &(*link)->next;
    *link = action->next;

    action->actor = NULL;
    map_remove(&brain->sim.open_actions, action->id);
}

void open_actions_conclude(brain *brain, action *action, outcome outcome) {
    ASSERT(action->actor);
    uint32_t slot = action->actor->slot;
    open_actions_close(brain, action);

    if (action->waiter) {
        track_set_outcome(brain, action->waiter, outcome);
        return;
    }

    bool has_crossed = outcome == OUTCOME_DONE && value_is_true(&action->result);
    crowd_finish_link(brain->sim.crowd, slot, has_crossed);
    open_actions_destroy(brain, action);
}

void open_actions_destroy(brain *brain, action *action) {
    open_actions_close(brain, action);
    names_release(&brain->names, action->name);
    values_release(brain, &action->result);
    memory_free(brain_pool(brain), action);
}

void open_actions_abandon(brain *brain, agent *agent) {
    while (agent->actions) {
        action *action = agent->actions;
        open_actions_close(brain, action);
        if (!action->waiter) open_actions_destroy(brain, action);
    }
}
