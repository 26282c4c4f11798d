// Builds an agent up from a skulk_spawn, and takes it down again if any step fails.
#include "brain/spawn.h"

#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/open_actions.h"
#include "brain/registry.h"
#include "brain/targets.h"
#include "brain/tracks.h"
#include "brain/values.h"

#include <string.h>

void spawn_free_agent(brain *brain, agent *agent) {
    if (!agent) return;

    for (uint32_t depth = 0; depth < agent->depth; depth++)
        tracks_free(brain, agent_state_at(agent, depth)->tracks);
    open_actions_abandon(brain, agent);
    field_list_free(brain, &agent->fields);
    names_release(&brain->names, agent->tag);
    active_states_free(brain, agent);
    memory_free(brain->memory, agent);
}

// One agent.

// The index of the spawn's `facing`, which comes among its fields but is none; or the count of those.
static size_t find_facing(const skulk_spawn *spawn) {
    static const char NAME[] = "facing";
    for (size_t i = 0; spawn->fields && i < spawn->field_count; i++) {
        const skulk_value *key = &spawn->fields[i].key;
        bool has_length =
            key->kind == SKULK_STRING && key->as.string.text && key->as.string.length == strlen(NAME);
        if (has_length && memcmp(key->as.string.text, NAME, strlen(NAME)) == 0) return i;
    }
    return spawn->field_count;
}

// Reads a point, or a list of its two or three numbers, as a direction along the ground. Anything else gives
// NaN.
static vec2 read_direction(const brain *brain, const skulk_value *value) {
    if (value->kind == SKULK_POINT) return plan(swap_axes(brain->up, value->as.point));

    size_t count = value->kind == SKULK_TABLE && value->as.table.entries ? value->as.table.count : 0;
    double numbers[] = {NAN, NAN, NAN};
    for (size_t i = 0; i < count && count <= COUNT_OF(numbers); i++) {
        const skulk_entry *entry = &value->as.table.entries[i];
        bool is_listed = entry->key.kind == SKULK_INTEGER && entry->key.as.integer >= 1 &&
                         entry->key.as.integer <= (int64_t)count;
        if (is_listed) numbers[entry->key.as.integer - 1] = skulk_value_number(entry->value, NAN);
    }

    if (count == 2) return (vec2){numbers[0], numbers[1]};
    return plan(swap_axes(brain->up, (vec3){numbers[0], numbers[1], numbers[2]}));
}

static skulk_status apply_facing(brain *brain, const agent *agent, const skulk_value *given) {
    skulk_value value;
    TRY(values_view_plain(brain, given, "\"facing\"", &value));
    if (!agent->has_body)
        return error_set(brain->error, SKULK_INVALID, "\"facing\" needs a body; add \"at\"");

    vec2 direction = read_direction(brain, &value);
    double longest = greater(fabs(direction.x), fabs(direction.y));
    if (!isfinite(direction.x) || !isfinite(direction.y) || longest == 0)
        return error_set(brain->error, SKULK_INVALID,
                         "\"facing\" must be a direction along the ground, such as { 0, 1 }");

    direction = (vec2){direction.x / longest, direction.y / longest};
    crowd_set_facing(brain->sim.crowd, agent->slot, vec2_scale(direction, 1 / vec2_length(direction)));
    return SKULK_OK;
}

static skulk_status add_fields(brain *brain, agent *agent, const skulk_spawn *spawn) {
    // With too many fields, filling the list gives the error that says so.
    size_t count = spawn->field_count + (spawn->tag ? 1 : 0);
    if (count <= MOST_FIELDS && !array_reserve(brain_pool(brain), &agent->fields, count))
        return error_no_memory(brain->error);

    size_t facing = find_facing(spawn);
    TRY(field_list_fill(brain, &agent->fields, spawn->fields, facing));
    if (facing < spawn->field_count)
        TRY(field_list_fill(brain, &agent->fields, spawn->fields + facing + 1,
                            spawn->field_count - facing - 1));
    if (!spawn->tag) return SKULK_OK;

    skulk_entry tag = {skulk_string("tag"), skulk_string(spawn->tag)};
    return field_list_fill(brain, &agent->fields, &tag, 1);
}

static skulk_status add_body(brain *brain, agent *agent, skulk_vec position) {
    body_traits traits = fields_body_traits(brain, agent);
    TRY(crowd_add(brain->sim.crowd, agent->slot, swap_axes(brain->up, position), &traits, brain->error));
    agent->has_body = true;
    return SKULK_OK;
}

// A target comes among the spawn's fields, but is kept in the record.
static void take_target_from_fields(brain *brain, agent *agent) {
    const field *target = field_list_find(&agent->fields, NAME_TARGET);
    if (!target) return;

    targets_set(brain, agent, target->value.as.agent);
    field_list_forget(brain, &agent->fields, NAME_TARGET);
}

// A horde is mostly spawned in one go, of a few kinds, so those in the slots just before are the likeliest
// to have the same fields.
static void share_fields(brain *brain, agent *agent) {
    enum { SLOTS_TRIED = 8 };
    for (uint32_t back = 1; back <= SLOTS_TRIED && back <= agent->slot; back++) {
        const struct agent *other = agent_in_slot(brain, agent->slot - back);
        if (other && field_list_share(brain, &agent->fields, &other->fields)) return;
    }
}

// Each step here is one that undo_create knows how to take back.
static skulk_status set_up(brain *brain, agent *agent, const skulk_spawn *spawn) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (behaviour) TRY(active_states_reserve(brain, agent, behaviour, 0));
    TRY(add_fields(brain, agent, spawn));
    if (spawn->has_body) TRY(add_body(brain, agent, spawn->at));

    size_t facing = find_facing(spawn);
    if (facing < spawn->field_count) TRY(apply_facing(brain, agent, &spawn->fields[facing].value));

    TRY(agents_register(brain, agent));
    TRY(fields_apply(brain, agent));
    take_target_from_fields(brain, agent);
    share_fields(brain, agent);
    agents_wake(brain, agent);
    return SKULK_OK;
}

// Makes a blank record with the next serial, in a free slot.
static skulk_status occupy_slot(brain *brain, uint32_t behaviour_index, agent **out) {
    simulation *sim = &brain->sim;
    index_array *free_slots = &sim->free_slots;
    if (free_slots->count == 0) {
        TRY(agents_reserve_slots(brain, sim->slots.count + 1));
        free_slots->items[free_slots->count++] = sim->slots.count - 1;
    }

    uint32_t slot = free_slots->items[free_slots->count - 1];
    ASSERT(!agent_in_slot(brain, slot));
    *out = agents_allocate(brain, sim->agent_ids.next_serial, slot, behaviour_index);
    if (!*out) return error_no_memory(brain->error);

    sim->agent_ids.next_serial++;
    free_slots->count--;
    sim->slots.items[slot] = *out;
    return SKULK_OK;
}

// Takes back the agent that was made last, so that the next gets its serial and its slot.
static void undo_create(brain *brain, agent *agent) {
    ASSERT(agent->serial + 1 == brain->sim.agent_ids.next_serial);
    agents_unregister(brain, agent);
    agents_vacate_slot(brain, agent);
    brain->sim.agent_ids.next_serial--;
    spawn_free_agent(brain, agent);
}

// Makes an agent, and tells nobody yet.
static skulk_status create(brain *brain, const skulk_spawn *spawn, agent **out) {
    if (spawn->has_body && !vec3_is_finite(spawn->at))
        return error_set(brain->error, SKULK_INVALID, "\"at\" holds NaN or infinity");
    TRY(budget_check_memory_for_agent(brain));

    uint32_t behaviour_index = NONE;
    if (spawn->behaviour) TRY(registry_require(brain, spawn->behaviour, &behaviour_index));

    TRY(occupy_slot(brain, behaviour_index, out));
    skulk_status status = set_up(brain, *out, spawn);
    if (status != SKULK_OK) undo_create(brain, *out);
    return status;
}

static void announce(brain *brain, const agent *agent) {
    events_notify(brain, agent, (skulk_event){.kind = SKULK_EVENT_SPAWNED});
}

skulk_status spawn_agent(brain *brain, const skulk_spawn *spawn, skulk_agent *out) {
    agent *agent;
    TRY(create(brain, spawn, &agent));

    announce(brain, agent);
    if (out) *out = agent_id(brain, agent);
    return SKULK_OK;
}

// The spawns of a level.

// Starts the error with the spawn's name and place, which is what a level editor shows of it.
static void name_spawn_in_error(brain *brain, skulk_status status, const skulk_spawn *spawn) {
    phrase words = {0};
    phrase_add(&words, "the level's spawn");

    const char *name = spawn->behaviour ? spawn->behaviour : spawn->tag;
    if (name) phrase_add(&words, " \"%s\"", name);
    if (spawn->has_body) {
        vec3 position = swap_axes(brain->up, spawn->at);
        phrase_add(&words, " at %s, %s", DECIMAL(position.x), DECIMAL(position.y));
    }

    error_write(brain->error, status, "%s: %s", words.text, brain->error->message);
}

// `agents` has room for a pointer to each.
static skulk_status spawn_all(brain *brain, const skulk_level *level, agent **agents, size_t count) {
    // Loading a behaviour runs its file, which could spawn. So all are loaded before anybody is made, and
    // then each agent can be taken back.
    for (size_t i = 0; i < count; i++) {
        const char *behaviour = skulk_level_spawn(level, i)->behaviour;
        uint32_t index;
        if (behaviour) TRY(registry_require(brain, behaviour, &index));
    }

    for (size_t i = 0; i < count; i++) {
        const skulk_spawn *spawn = skulk_level_spawn(level, i);
        skulk_status status = create(brain, spawn, &agents[i]);
        if (status == SKULK_OK) continue;

        name_spawn_in_error(brain, status, spawn);
        for (size_t made = i; made-- > 0;) undo_create(brain, agents[made]);
        return status;
    }

    for (size_t i = 0; i < count; i++) announce(brain, agents[i]);
    return SKULK_OK;
}

skulk_status spawn_from_level(brain *brain, const skulk_level *level) {
    size_t count = skulk_level_spawn_count(level);
    agent **agents = memory_take(brain->memory, count, sizeof *agents);
    if (!agents) return error_no_memory(brain->error);

    skulk_status status = spawn_all(brain, level, agents, count);
    memory_free(brain->memory, agents);
    return status;
}
