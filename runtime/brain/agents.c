#include "brain/agents.h"

#include "brain/fields.h"
#include "brain/orders.h"
#include "brain/registry.h"
#include "brain/states.h"
#include "brain/tracks.h"

#include <inttypes.h>

id_standing agents_judge(const brain *mind, skulk_agent id) {
    return lineage_judge(&mind->agent_lineage, &mind->cast.agent_ids, id.serial, id.world);
}

agent *agents_find(const brain *mind, skulk_agent id) {
    const cast *all = &mind->cast;
    if (id.world != all->agent_ids.mark && agents_judge(mind, id) != ID_GOOD) return NULL;
    agent *who = id.slot < all->slots.count ? all->slots.items[id.slot] : NULL;
    if (who && who->serial == id.serial) return who;
    const map_value *remains = map_find(&all->remains_by_serial, id.serial);
    return remains ? remains->pointer : NULL;
}

static skulk_status gone(brain *mind, uint64_t serial) {
    return error_set(mind->error, SKULK_GONE, "agent #%" PRIu64 " has been removed", serial);
}

skulk_status agents_get(brain *mind, skulk_agent id, agent **out) {
    *out = agents_find(mind, id);
    if (*out && (*out)->exists) return SKULK_OK;
    if (agents_judge(mind, id) == ID_FOREIGN)
        return error_set(mind->error, SKULK_INVALID, "the agent's id is %s",
                         id.serial ? "not from this world" : "zero");
    return gone(mind, id.serial);
}

static bool file_by_serial(brain *mind, agent *who) {
    map_value *entry = map_put(mind->memory, &mind->cast.by_serial, who->serial);
    if (entry)
        entry->pointer = who;
    else
        map_free(mind->memory, &mind->cast.by_serial);
    return entry != NULL;
}

skulk_status agents_get_by_serial(brain *mind, uint64_t serial, agent **out) {
    cast *all = &mind->cast;
    for (uint32_t slot = all->by_serial.count > 0 ? 0 : all->slots.count; slot-- > 0;) {
        agent *who = all->slots.items[slot];
        if (who && who->exists && !file_by_serial(mind, who)) return error_no_memory(mind->error);
    }
    const map_value *entry = map_find(&all->by_serial, serial);
    *out = entry ? entry->pointer : NULL;
    return entry ? SKULK_OK : gone(mind, serial);
}

skulk_status agents_need_body(brain *mind, const agent *who) {
    if (who->has_body) return SKULK_OK;
    return error_set(mind->error, SKULK_INVALID, "agent #%" PRIu64 " has no body; spawn it with \"at\"",
                     who->serial);
}

skulk_status agents_reserve(brain *mind, uint32_t count) {
    cast *all = &mind->cast;
    const skulk_allocator *memory = mind->memory;
    if (count > MOST_AGENTS)
        return error_set(mind->error, SKULK_LIMIT, "a world holds at most %d agents", MOST_AGENTS);
    if (!array_reserve(memory, &all->slots, count) || !array_reserve(memory, &all->free_slots, count) ||
        !array_reserve(memory, &all->watched_tags, count) || !array_reserve(memory, &all->due, count) ||

        !alarms_reserve(memory, &all->timers, count) || !alarms_reserve(memory, &all->odometers, count))
        return error_no_memory(mind->error);
    while (all->slots.count < count) {
        all->slots.items[all->slots.count++] = NULL;
        all->watched_tags.items[all->watched_tags.count++] = 0;
    }
    return SKULK_OK;
}

agent *agents_blank(brain *mind, uint64_t serial, uint32_t slot, uint32_t kind) {
    agent *who = memory_take(mind->memory, 1, sizeof *who + (kind == NONE ? 0 : sizeof(thinker)));
    if (!who) return NULL;
    *who =
        (agent){.serial = serial, .slot = slot, .kind = kind, .tag = NONE, .state = NONE, .going_to = NONE};
    if (kind != NONE) *who->head = (thinker){0};
    for (int i = 0; i < TIE_KINDS; i++) who->ties[i] = (tie){NONE, NONE, NONE, NONE};
    return who;
}

void agents_free_states(brain *mind, agent *who) {
    if (who->kind == NONE) return;
    memory_free(mind->memory, who->head->levels);
    memory_free(&mind->small.allocator, who->head->memos);
    who->head->levels = NULL;
    who->head->memos = NULL;
    who->depth = 0;
}

void agents_free(brain *mind, agent *who) {
    if (!who) return;
    for (uint32_t depth = 0; depth < who->depth; depth++) tracks_free(mind, who->head->levels[depth].tracks);
    orders_free(mind, who);
    fields_free(mind, &who->fields);
    agents_free_states(mind, who);
    memory_free(mind->memory, who);
}

static skulk_status give_fields(brain *mind, agent *who, const skulk_spawn *spawn) {
    size_t count = spawn->field_count + (spawn->tag != NULL);
    if (count <= MOST_FIELDS && !array_reserve(&mind->small.allocator, &who->fields, count))
        return error_no_memory(mind->error);
    TRY(fields_fill(mind, &who->fields, spawn->fields, spawn->field_count));
    if (!spawn->tag) return SKULK_OK;
    skulk_entry tag = {skulk_string("tag"), skulk_string(spawn->tag)};
    return fields_fill(mind, &who->fields, &tag, 1);
}

static skulk_status give_body(brain *mind, agent *who, skulk_vec at) {
    body_traits traits = fields_traits(mind, who);
    TRY(crowd_add(mind->cast.bodies, who->slot, swap_axes(mind->up, at), &traits, mind->error));
    who->has_body = true;
    return SKULK_OK;
}

// Each step is one that agents_uncreate knows how to take back.
static skulk_status bring_in(brain *mind, agent *who, const skulk_spawn *spawn) {
    if (who->kind != NONE) TRY(states_make_room(mind, who, agent_behaviour(mind, who), 0));
    TRY(give_fields(mind, who, spawn));
    if (spawn->has_body) TRY(give_body(mind, who, spawn->at));
    if (!senses_add(&mind->cast.senses, who->slot, who->serial, who->has_body))
        return error_no_memory(mind->error);
    who->exists = true;
    if (mind->cast.by_serial.count > 0) file_by_serial(mind, who);
    TRY(fields_apply(mind, who));
    const field *target = fields_find(&who->fields, NAME_TARGET);
    if (target) agents_set_target(mind, who, target->value.as.agent);
    fields_forget(mind, who, NAME_TARGET);
    agents_wake(mind, who);
    return SKULK_OK;
}

skulk_status agents_create(brain *mind, const skulk_spawn *spawn, agent **out) {
    cast *all = &mind->cast;
    uint32_t kind = NONE;
    if (spawn->has_body && !vec3_is_finite(spawn->at))
        return error_set(mind->error, SKULK_INVALID, "\"at\" holds NaN or infinity");
    TRY(calls_check_room_for_agent(mind));
    if (spawn->behaviour) TRY(registry_find(mind, spawn->behaviour, &kind));
    if (all->free_slots.count == 0) {
        TRY(agents_reserve(mind, all->slots.count + 1));
        all->free_slots.items[all->free_slots.count++] = all->slots.count - 1;
    }
    agent *who = agents_blank(mind, all->agent_ids.next_serial,
                              all->free_slots.items[all->free_slots.count - 1], kind);
    if (!who) return error_no_memory(mind->error);
    all->agent_ids.next_serial++;
    all->free_slots.count--;
    all->slots.items[who->slot] = who;
    skulk_status status = bring_in(mind, who, spawn);
    if (status != SKULK_OK)
        agents_uncreate(mind, who);
    else
        *out = who;
    return status;
}

static void take_out(brain *mind, agent *who) {
    agents_tie(mind, who, TIE_TARGET, NULL);
    map_remove(&mind->cast.by_serial, who->serial);
    if (who->exists) senses_remove(&mind->cast.senses, who->slot);
    if (who->has_body) crowd_remove(mind->cast.bodies, who->slot);
    who->exists = who->has_body = false;
}

void agents_uncreate(brain *mind, agent *who) {
    cast *all = &mind->cast;
    take_out(mind, who);
    all->slots.items[who->slot] = NULL;
    all->free_slots.items[all->free_slots.count++] = who->slot;
    all->agent_ids.next_serial--;
    agents_free(mind, who);
}

void agents_wake(brain *mind, agent *who) {
    if (who->kind == NONE || !who->exists) return;
    who->head->is_restless = true;
    alarms_set(&mind->cast.timers, who->slot, NEXT_STEP);
}

void agents_tie(brain *mind, agent *who, tie_kind kind, agent *other) {
    agent **slots = mind->cast.slots.items;
    tie *own = &who->ties[kind];
    if (own->after != NONE) slots[own->after]->ties[kind].before = own->before;
    if (own->before != NONE)
        slots[own->before]->ties[kind].after = own->after;
    else if (own->to != NONE)
        slots[own->to]->ties[kind].first = own->after;
    own->to = own->before = own->after = NONE;
    if (!other) return;
    own->to = other->slot;
    own->after = other->ties[kind].first;
    if (own->after != NONE) slots[own->after]->ties[kind].before = who->slot;
    other->ties[kind].first = who->slot;
}

agent *agents_target(const brain *mind, const agent *who) {
    uint32_t slot = who->ties[TIE_TARGET].to;
    return slot == NONE ? NULL : mind->cast.slots.items[slot];
}

static uint32_t *claimant_of(const brain *mind, const agent *who) {
    return &mind->cast.senses.agents.items[who->slot].claimant;
}

bool agents_has_claim(const brain *mind, const agent *who) {
    const agent *target = agents_target(mind, who);
    return target && *claimant_of(mind, target) == who->slot;
}

// A lookout polls while anybody with its tag is in range, claimed or not, so a release need wake nobody.
void agents_release(brain *mind, agent *who) {
    if (agents_has_claim(mind, who)) *claimant_of(mind, agents_target(mind, who)) = NONE;
}

void agents_set_target(brain *mind, agent *who, skulk_agent target) {
    agent *other = agents_find(mind, target);
    if (other && other == agents_find(mind, who->target)) return;
    agents_release(mind, who);
    who->target = agents_judge(mind, target) == ID_GOOD
                      ? (skulk_agent){target.serial, target.slot, mind->cast.agent_ids.mark}
                      : (skulk_agent){0};
    who->target_was_seen = false;
    fields_forget(mind, who, NAME_LAST_SEEN);
    agents_tie(mind, who, TIE_TARGET, who->exists && other && other->exists ? other : NULL);
    agents_wake(mind, who);
}

bool agents_claim(brain *mind, agent *who, agent *other) {
    if (!agent_in_play(who) || who->is_faulted || !agent_in_play(other)) return false;
    if (*claimant_of(mind, other) != NONE && *claimant_of(mind, other) != who->slot) return false;
    agents_set_target(mind, who, agent_id(mind, other));
    *claimant_of(mind, other) = who->slot;
    return true;
}

bool agents_can_see(const brain *mind, const agent *who, const agent *other) {
    return who->has_body && other->has_body &&
           senses_can_see(&mind->cast.senses, who->slot, who->cone, other->slot);
}

bool agents_look(brain *mind, agent *who, const agent *other) {
    if (!agents_can_see(mind, who, other)) return false;
    if (other == agents_target(mind, who))
        fields_note(mind, who, NAME_LAST_SEEN, fields_pose(mind, other, NAME_POSITION));
    return true;
}

bool agents_body(const brain *mind, const agent *who, body_axis *out) {
    if (who->has_body) {
        *out = senses_body_axis(&mind->cast.senses, who->slot);
        return true;
    }
    const field *last = fields_find(&who->fields, NAME_POSITION);
    if (last) *out = (body_axis){swap_axes(mind->up, last->value.as.point), fields_traits(mind, who).height};
    return last != NULL;
}

static void wake_hunters(brain *mind, const agent *who) {
    agent **slots = mind->cast.slots.items;
    for (uint32_t at = who->ties[TIE_TARGET].first; at != NONE; at = slots[at]->ties[TIE_TARGET].after)
        agents_wake(mind, slots[at]);
}

// What an agent's removal and its entering a final state have in common.
static void leave_play(brain *mind, agent *who) {
    agent **slots = mind->cast.slots.items;
    agents_release(mind, who);
    *claimant_of(mind, who) = NONE;
    while (who->ties[TIE_MOVE].first != NONE)
        orders_stop(mind, slots[who->ties[TIE_MOVE].first], OUTCOME_GONE);
    orders_stop(mind, who, OUTCOME_GONE);
}

void agents_remove(brain *mind, agent *who) {
    if (!who->exists) return;
    fields_keep_pose(mind, who);
    leave_play(mind, who);
    wake_hunters(mind, who);
    orders_end_actions(mind, who);
    while (who->ties[TIE_TARGET].first != NONE)
        agents_tie(mind, mind->cast.slots.items[who->ties[TIE_TARGET].first], TIE_TARGET, NULL);
    take_out(mind, who);
    states_queue(mind, who);
}

bool agents_set_tag(brain *mind, agent *who, uint32_t tag) {
    uint32_t shown = who->is_final ? NONE : tag;
    if (!senses_set_tag(&mind->cast.senses, who->slot, shown)) return false;
    if (shown != NONE) mind->cast.changed_tags |= name_bit(mind, shown);
    who->tag = tag;
    return true;
}

bool agents_set_final(brain *mind, agent *who, bool is_final) {
    if (is_final == who->is_final || !who->exists) return true;
    who->is_final = is_final;
    if (is_final) leave_play(mind, who);
    wake_hunters(mind, who);
    if (who->has_body) crowd_retire(mind->cast.bodies, who->slot, is_final);
    return agents_set_tag(mind, who, who->tag);
}
