// Restores the agents and messages of a save of version 1 into the new cast.
#include "base/value.h"
#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/orders.h"
#include "brain/registry.h"
#include "brain/remains.h"
#include "brain/states.h"
#include "save/file.h"
#include "save/restore.h"

_Static_assert((int)V1_MOST_STATE_DEPTH <= (int)MOST_STATE_DEPTH, "an agent must hold its saved states");
_Static_assert((int)V1_MOST_FIELDS <= (int)MOST_FIELDS, "an agent must hold its saved fields");

typedef struct restorer {
    brain *mind;
    const index_array *objects; ///< The engine's handles, by their numbers in the save.
    ARRAY(uint8_t) flags;       ///< Of v1_agent_flag, by slot.
    map serials;                ///< Those met so far.
} restorer;

static skulk_status check(const brain *mind, bool holds) {
    return holds ? SKULK_OK : error_damaged_save(mind->error);
}

static skulk_agent restore_id(const brain *mind, v1_id id) {
    return id.serial ? (skulk_agent){id.serial, id.slot, mind->cast.agent_ids.mark} : (skulk_agent){0};
}

/// NULL gives NONE.
static skulk_status restore_name(brain *mind, const char *text, uint32_t *out) {
    *out = NONE;
    return text ? names_pin(&mind->names, text, "a name in the save", out, mind->error) : SKULK_OK;
}

/// `objects` is NULL where the value may not be an object.
static skulk_status restore_value(brain *mind, const encoded_value *saved, const index_array *objects,
                                  skulk_value *out) {
    if (!value_decode(&mind->small.allocator, saved, mind->cast.agent_ids.mark, out))
        return error_no_memory(mind->error);
    if (out->kind != SKULK_OBJECT) return SKULK_OK;

    uint32_t number = out->as.object;
    *out = skulk_nil();
    if (!objects || number >= objects->count) return error_damaged_save(mind->error);
    skulk_value object = {SKULK_OBJECT, {.object = objects->items[number]}};
    return values_keep(mind, &object, "a field", out);
}

static skulk_status restore_states(brain *mind, const v1_agent *saved, agent *who) {
    if (who->kind == NONE || !who->exists) return SKULK_OK;
    const behaviour *kind = agent_behaviour(mind, who);
    TRY(states_make_room(mind, who, kind, saved->state_count));

    for (; who->depth < saved->state_count; who->depth++) {
        const v1_active_state *state = &saved->states[who->depth];
        active *level = &who->head->levels[who->depth];
        *level = (active){.entered = !who->is_faulted, .entry = ++who->head->epoch, .since = state->since};
        TRY(restore_name(mind, state->name, &level->name));
        TRY(restore_name(mind, state->previous, &level->previous));
        level->state = who->depth == 0 ? 0 : behaviour_state(kind, level->name);
    }
    return SKULK_OK;
}

static bool is_valid_field(brain *mind, const agent *who, const field *entry) {
    skulk_kind kind = entry->value.kind;
    if (entry->name > NAME_TARGET) {
        if (kind == SKULK_NIL) return false;
        if (kind == SKULK_OBJECT && entry->name == NAME_COSTS) return true;
        return fields_check(mind, entry->name, &entry->value) == SKULK_OK;
    }

    // Of the read-only names, only a few are ever stored, and the core relies on their kinds.
    bool is_pose = entry->name >= NAME_POSITION && entry->name <= NAME_DESIRED_VELOCITY;
    if (is_pose) return !who->exists && kind == SKULK_POINT;
    if (entry->name == NAME_LAST_SEEN) return kind == SKULK_POINT;
    if (entry->name == NAME_STATE_TIME) return kind == SKULK_NUMBER;
    return entry->name == NAME_CAUSE;
}

static skulk_status restore_fields(restorer *restorer, v1_list fields, agent *who) {
    brain *mind = restorer->mind;
    if (!array_reserve(&mind->small.allocator, &who->fields, fields.count))
        return error_no_memory(mind->error);

    for (v1_field saved; v1_next_field(&fields, &saved);) {
        field *entry = &who->fields.items[who->fields.count++];
        *entry = (field){.name = NONE, .from_spawn = saved.is_from_spawn};
        TRY(names_hold(&mind->names, saved.name, "a name in the save", &entry->name, mind->error));
        TRY(restore_value(mind, &saved.value, who->exists ? restorer->objects : NULL, &entry->value));
        TRY(check(mind, is_valid_field(mind, who, entry)));
    }
    return SKULK_OK;
}

/// Hands a new record to the cast, which frees it should the load fail.
static skulk_status add_record(restorer *restorer, const v1_agent *saved, uint32_t kind, agent **out) {
    brain *mind = restorer->mind;
    cast *all = &mind->cast;
    v1_id id = saved->id;
    bool exists = saved->flags & V1_AGENT_EXISTS;
    TRY(check(mind, !map_find(&restorer->serials, id.serial)));
    TRY(check(mind, !exists || !all->slots.items[id.slot]));

    if (!map_put(mind->memory, &restorer->serials, id.serial)) return error_no_memory(mind->error);
    agent *who = agents_blank(mind, id.serial, id.slot, kind);
    if (!who) return error_no_memory(mind->error);
    if (!exists && !remains_add(mind, who)) return error_no_memory(mind->error);

    who->is_final = saved->flags & V1_AGENT_FINAL;
    who->is_faulted = saved->flags & V1_AGENT_FAULTED;
    *out = who;
    if (!exists) return SKULK_OK;

    all->slots.items[id.slot] = who;
    restorer->flags.items[id.slot] = saved->flags;
    who->exists = true;
    who->has_body = crowd_has(all->bodies, id.slot);
    if (!senses_add(&all->senses, id.slot, id.serial, who->has_body)) return error_no_memory(mind->error);
    return SKULK_OK;
}

static skulk_status restore_agent(restorer *restorer, const v1_agent *saved) {
    brain *mind = restorer->mind;

    // Only a removed agent can do without its behaviour.
    uint32_t kind = saved->behaviour ? registry_index(mind, saved->behaviour) : NONE;
    if (saved->behaviour && kind == NONE) TRY(check(mind, !(saved->flags & V1_AGENT_EXISTS)));

    agent *who;
    TRY(add_record(restorer, saved, kind, &who));
    TRY(restore_name(mind, saved->innermost_state, &who->state));
    who->target = restore_id(mind, saved->target);

    // A living agent gets its tag from its fields.
    uint32_t tag;
    TRY(restore_name(mind, saved->tag, &tag));
    if (!who->exists) who->tag = tag;

    TRY(restore_states(mind, saved, who));
    return restore_fields(restorer, saved->fields, who);
}

/// Makes again what follows from the records: ties, claims and tags.
static skulk_status restore_relations(brain *mind, uint8_t flags, agent *who) {
    cast *all = &mind->cast;
    agent *target = agents_find(mind, who->target);
    if (target && target->exists) agents_tie(mind, who, TIE_TARGET, target);
    if (flags & V1_AGENT_CLAIMS_TARGET) TRY(check(mind, agents_claim(mind, who, target)));
    who->target_was_seen = flags & V1_AGENT_TARGET_SEEN;

    if (who->has_body) {
        uint32_t goal = crowd_current_order(all->bodies, who->slot).target;
        if (goal < all->slots.count && all->slots.items[goal])
            agents_tie(mind, who, TIE_MOVE, all->slots.items[goal]);
        if (flags & V1_AGENT_TRACK_MOVE) orders_disown(mind, who, true);

        // Its action is not in the save, so it asks for the crossing again.
        if (flags & V1_AGENT_AT_LINK) crowd_finish_link(all->bodies, who->slot, false);
    }

    // An agent with a behaviour applies its fields when it restarts, where a bad value faults that agent and
    // not the load.
    return who->kind == NONE ? fields_apply(mind, who) : SKULK_OK;
}

static skulk_status restore_all(restorer *restorer, v1_list agents) {
    brain *mind = restorer->mind;
    cast *all = &mind->cast;
    if (!array_reserve(mind->memory, &restorer->flags, all->slots.count)) return error_no_memory(mind->error);
    for (v1_agent saved; v1_next_agent(&agents, &saved);) TRY(restore_agent(restorer, &saved));

    // The other slots are free, and may not have a body.
    for (uint32_t slot = all->slots.count; slot-- > 0;) {
        if (all->slots.items[slot]) continue;
        TRY(check(mind, !crowd_has(all->bodies, slot)));
        all->free_slots.items[all->free_slots.count++] = slot;
    }

    for (uint32_t slot = 0; slot < all->slots.count; slot++) {
        agent *who = all->slots.items[slot];
        if (who) TRY(restore_relations(mind, restorer->flags.items[slot], who));
    }
    return SKULK_OK;
}

skulk_status restore_agents(brain *mind, v1_list agents, const index_array *objects) {
    restorer restorer = {.mind = mind, .objects = objects};
    skulk_status status = restore_all(&restorer, agents);
    array_free(mind->memory, &restorer.flags);
    map_free(mind->memory, &restorer.serials);
    return status;
}

skulk_status restore_messages(brain *mind, v1_list messages) {
    for (v1_message saved; v1_next_message(&messages, &saved);) {
        message draft = {.to = restore_id(mind, saved.to),
                         .from = restore_id(mind, saved.from),
                         .is_noise = saved.is_noise};
        TRY(restore_value(mind, &saved.data, NULL, &draft.data));

        skulk_status status = messages_send(mind, draft, saved.name);
        values_drop(mind, &draft.data);
        TRY(status);
    }
    return SKULK_OK;
}
