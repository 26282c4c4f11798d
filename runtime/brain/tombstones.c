// Keeps the records of removed agents, and frees them once nothing names them.
#include "brain/tombstones.h"

#include "base/value.h"
#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/move_reports.h"
#include "brain/open_actions.h"
#include "brain/spawn.h"
#include "brain/track.h"
#include "brain/values.h"

#include <inttypes.h>

// No script's budget sees the copying of objects into tombstones, and one large table can stand in any number
// of fields. So that work has a limit of its own in each budget period.
enum { MOST_ENTRIES_COPIED = 1 << 21 };

// Bytes count toward that limit too, since a table of long strings has few entries.
#define BYTES_PER_ENTRY_COPIED (4 * sizeof(skulk_entry))

// A collection walks every agent and unread event. It waits until the tombstones have doubled, and grown by
// a fixed number and by one for each few of those roots, so that its cost for each tombstone is constant.
enum { LEAST_NEW_TOMBSTONES = 32, ROOTS_PER_NEW_TOMBSTONE = 8 };

// Making tombstones.

bool tombstones_add(brain *brain, agent *agent) {
    simulation *sim = &brain->sim;
    ASSERT(!agent->exists);

    map_value *entry = NULL;
    if (array_reserve(brain->memory, &sim->tombstones, sim->tombstones.count + 1))
        entry = map_put(brain->memory, &sim->tombstones_by_serial, agent->serial);
    if (!entry) {
        spawn_free_agent(brain, agent);
        return false;
    }

    entry->pointer = agent;
    sim->tombstones.items[sim->tombstones.count++] = agent;
    return true;
}

// Replaces an object by a plain copy. If that cannot be done, the object stays.
static void copy_object(brain *brain, skulk_value *value) {
    const skulk_engine *engine = &brain->engine;
    if (!engine->copy_out || !budget_has_memory(brain)) return;

    skulk_value view;
    skulk_status status =
        engine->copy_out(engine->user, value->as.object, &view, &brain->entries_copied, brain->error);
    if (status != SKULK_OK) return;

    skulk_value copy;
    if (values_keep(brain, &view, "a field", &copy) != SKULK_OK) return;

    brain->entries_copied += value_size(&copy) / BYTES_PER_ENTRY_COPIED;
    values_release(brain, value);
    *value = copy;
}

void tombstones_bury(brain *brain, agent *agent) {
    ASSERT(!agent->is_queued && !agent->actions && !agent->move_waiter);

    // A tombstone holds no objects. One could name the agent itself, or another that names it, and neither
    // the engine's collector nor this one would see the cycle.
    for (uint32_t i = 0; i < agent->fields.count && brain->entries_copied < MOST_ENTRIES_COPIED; i++) {
        skulk_value *value = &agent->fields.items[i].value;
        if (value->kind == SKULK_OBJECT) copy_object(brain, value);
    }
    fields_drop_objects(brain, agent);

    active_states_free(brain, agent);
    agents_vacate_slot(brain, agent);
    tombstones_add(brain, agent);
}

// Holds.

skulk_status tombstones_hold(brain *brain, skulk_agent id) {
    agent *agent;
    skulk_status status = agents_get(brain, id, &agent);

    // In a load, the engine unpacks its objects before the agents that they name have been read.
    bool is_still_to_come = status == SKULK_GONE && brain->is_loading;
    if (!agent && !is_still_to_come) return status;

    return holds_add(brain->memory, &brain->holds, id.serial) ? SKULK_OK : error_no_memory(brain->error);
}

skulk_status tombstones_let_go(brain *brain, skulk_agent id) {
    bool is_foreign = agents_check_id(brain, id) == ID_FOREIGN;
    if (is_foreign || !holds_has(&brain->holds, id.serial))
        return error_set(brain->error, SKULK_INVALID, "agent #%" PRIu64 " is not held", id.serial);

    holds_remove(&brain->holds, id.serial);
    return SKULK_OK;
}

// Marking. `stack` holds the marked tombstones whose own fields are still to be searched. It is linked
// through their `next`, so marking needs no memory.

static void mark_id(const brain *brain, skulk_agent id, agent **stack) {
    agent *agent = id.serial ? agents_find(brain, id) : NULL;
    if (!agent || agent->is_marked) return;

    // A removed agent that waits to be settled is no tombstone yet, and its `next` is in use.
    if (agent->exists || agent->is_queued) return;

    agent->is_marked = true;
    agent->next = *stack;
    *stack = agent;
}

static void mark_value(const brain *brain, const skulk_value *value, agent **stack) {
    if (value->kind == SKULK_AGENT) mark_id(brain, value->as.agent, stack);
    if (value->kind != SKULK_TABLE) return;

    for (size_t i = 0; i < value->as.table.count; i++) {
        mark_value(brain, &value->as.table.entries[i].key, stack);
        mark_value(brain, &value->as.table.entries[i].value, stack);
    }
}

// `noise` may be NULL.
static void mark_noise(const brain *brain, const noise *noise, agent **stack) {
    if (!noise) return;

    mark_id(brain, noise->from, stack);
    mark_value(brain, &noise->data, stack);
}

static void mark_named_by(const brain *brain, const agent *holder, agent **stack) {
    mark_id(brain, holder->target, stack);
    if (agent_has_behaviour(holder)) mark_noise(brain, holder->machine->heard.noise, stack);
    for (uint32_t i = 0; i < holder->fields.count; i++)
        mark_value(brain, &holder->fields.items[i].value, stack);
}

static void finish_marking(const brain *brain, agent *stack) {
    while (stack) {
        agent *tombstone = stack;
        stack = tombstone->next;
        mark_named_by(brain, tombstone, &stack);
    }
}

void tombstones_mark(brain *brain, skulk_agent id) {
    agent *stack = NULL;
    mark_id(brain, id, &stack);
    finish_marking(brain, stack);
}

void tombstones_mark_simulation(brain *brain) {
    const simulation *sim = &brain->sim;
    agent *stack = NULL;

    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        if (sim->slots.items[slot]) mark_named_by(brain, sim->slots.items[slot], &stack);

    for (const message *message = sim->outbox_first; message; message = message->next) {
        mark_id(brain, message->from, &stack);
        mark_value(brain, &message->data, &stack);
        mark_noise(brain, message->heard.noise, &stack);
    }

    for (uint32_t i = 0; i < sim->path_noises.noises.count; i++)
        mark_noise(brain, sim->path_noises.noises.items[i], &stack);
    finish_marking(brain, stack);
}

static void mark_named_by_tracks(const brain *brain, const track *list, agent **stack) {
    for (const track *track = list; track; track = track->next) {
        if (track_has_branches(track)) mark_named_by_tracks(brain, track->on.branches, stack);
        if (track->wait == WAIT_ACTION && track->on.action)
            mark_value(brain, &track->on.action->result, stack);
        if (track->wait == WAIT_MOVE && track->has_outcome && track->outcome == OUTCOME_BODY)
            mark_id(brain, move_reports_collider(brain, track), stack);
    }
}

void tombstones_mark_tracks(brain *brain) {
    agent *stack = NULL;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        for (uint32_t depth = 0; agent && depth < agent->depth; depth++)
            mark_named_by_tracks(brain, agent_state_at(agent, depth)->tracks, &stack);
    }
    finish_marking(brain, stack);
}

void tombstones_mark_events(brain *brain) {
    agent *stack = NULL;

    for (const queued_event *unread = brain->events.first; unread; unread = unread->next) {
        mark_id(brain, unread->event.agent, &stack);
        mark_id(brain, unread->event.sender, &stack);
        mark_value(brain, &unread->event.data, &stack);
    }
    finish_marking(brain, stack);
}

static void mark_held(brain *brain) {
    agent *stack = NULL;
    for (uint32_t i = 0; i < brain->sim.tombstones.count; i++) {
        const agent *tombstone = brain->sim.tombstones.items[i];
        if (holds_has(&brain->holds, tombstone->serial)) mark_id(brain, agent_id(brain, tombstone), &stack);
    }
    finish_marking(brain, stack);
}

void tombstones_clear_marks(brain *brain) {
    const simulation *sim = &brain->sim;
    for (uint32_t i = 0; i < sim->tombstones.count; i++) sim->tombstones.items[i]->is_marked = false;
}

// Sweeping.

static bool is_collection_due(const brain *brain) {
    const simulation *sim = &brain->sim;
    size_t root_count = sim->slots.count + brain->events.count;
    size_t threshold =
        (size_t)sim->tombstones_kept * 2 + LEAST_NEW_TOMBSTONES + root_count / ROOTS_PER_NEW_TOMBSTONE;
    return sim->tombstones.count >= threshold;
}

void tombstones_collect(brain *brain) {
    if (!is_collection_due(brain)) return;
    tombstones_mark_simulation(brain);
    tombstones_mark_tracks(brain);
    tombstones_mark_events(brain);
    mark_held(brain);

    simulation *sim = &brain->sim;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sim->tombstones.count; i++) {
        agent *tombstone = sim->tombstones.items[i];
        if (tombstone->is_marked) {
            sim->tombstones.items[kept++] = tombstone;
        } else {
            map_remove(&sim->tombstones_by_serial, tombstone->serial);
            spawn_free_agent(brain, tombstone);
        }
    }

    sim->tombstones.count = kept;
    sim->tombstones_kept = kept;
    tombstones_clear_marks(brain);
}

void tombstones_free(brain *brain) {
    simulation *sim = &brain->sim;
    for (uint32_t i = 0; i < sim->tombstones.count; i++) spawn_free_agent(brain, sim->tombstones.items[i]);
    array_free(brain->memory, &sim->tombstones);
    map_free(brain->memory, &sim->tombstones_by_serial);
}
