#include "brain/registry.h"

#include "brain/agents.h"
#include "brain/states.h"

static uint32_t index_of(const behaviour_array *kinds, uint32_t name) {
    for (uint32_t kind = 0; kind < kinds->count; kind++)
        if (kinds->items[kind]->name == name) return kind;
    return NONE;
}

uint32_t registry_index(const brain *mind, const char *name) {
    return index_of(&mind->behaviours, names_find(&mind->names, name));
}

static skulk_status find_in(brain *mind, const behaviour_array *kinds, const char *name, uint32_t *kind) {
    *kind = index_of(kinds, names_find(&mind->names, name));
    if (*kind == NONE && mind->engine.load) {
        mind->busy++;
        skulk_status status = mind->engine.load(mind->engine.user, name, mind->error);
        mind->busy--;
        TRY(status);
        *kind = index_of(kinds, names_find(&mind->names, name));
    }
    if (*kind != NONE) return SKULK_OK;
    guess search = {.name = name};
    for (uint32_t i = 0; i < mind->behaviours.count; i++)
        guess_offer(&search, name_text(mind, mind->behaviours.items[i]->name));
    phrase hint = {0};
    phrase_add_guess(&hint, &search);
    return error_set(mind->error, SKULK_NOT_FOUND, "there is no behaviour \"%s\"%s", name, hint.text);
}

skulk_status registry_find(brain *mind, const char *name, uint32_t *kind) {
    return find_in(mind, &mind->behaviours, name, kind);
}

skulk_status registry_begin_recruiting(brain *mind) {
    for (uint32_t i = 0; i < mind->behaviours.count; i++) {
        behaviour *kind = mind->behaviours.items[i];
        if (mind->engine.before_load && kind->anchor.kind == SKULK_OBJECT) continue;
        if (!array_push(mind->memory, &mind->recruits, kind)) return error_no_memory(mind->error);
    }
    return SKULK_OK;
}

skulk_status registry_recruit(brain *mind, const char *name) {
    uint32_t kind;
    mind->is_recruiting = true;
    skulk_status status = find_in(mind, &mind->recruits, name, &kind);
    mind->is_recruiting = false;
    return status;
}

static skulk_status add_recruits(brain *mind, const skulk_behaviour *given, size_t count) {
    if (!array_reserve(mind->memory, &mind->recruits, mind->recruits.count + count))
        return error_no_memory(mind->error);
    for (size_t i = 0; i < count; i++) {
        behaviour *kind;
        TRY(behaviour_create(mind, &given[i], &kind));
        if (index_of(&mind->recruits, kind->name) == NONE)
            mind->recruits.items[mind->recruits.count++] = kind;
        else
            behaviour_destroy(mind, kind);
    }
    return SKULK_OK;
}

void registry_swap_recruits(brain *mind) {
    behaviour_array held = mind->behaviours;
    mind->behaviours = mind->recruits;
    mind->recruits = held;
}

void registry_dismiss_recruits(brain *mind) {
    for (uint32_t i = 0; i < mind->recruits.count; i++) {
        behaviour *kind = mind->recruits.items[i];
        uint32_t index = index_of(&mind->behaviours, kind->name);
        if (index == NONE || mind->behaviours.items[index] != kind) behaviour_destroy(mind, kind);
    }
    array_free(mind->memory, &mind->recruits);
}

// Compiles each behaviour into `made`, at the index that it will have.
static skulk_status compile_all(brain *mind, const skulk_behaviour *given, size_t count, behaviour **made,
                                bool *replaces) {
    uint32_t next = mind->behaviours.count;
    for (size_t i = 0; i < count; i++) {
        behaviour *kind;
        TRY(behaviour_create(mind, &given[i], &kind));
        uint32_t index = index_of(&mind->behaviours, kind->name);
        *replaces |= index != NONE;
        for (uint32_t earlier = mind->behaviours.count; earlier < next; earlier++)
            if (made[earlier]->name == kind->name) index = earlier;
        if (index == NONE) index = next++;
        behaviour_destroy(mind, made[index]);
        made[index] = kind;
    }
    return array_reserve(mind->memory, &mind->behaviours, next) ? SKULK_OK : error_no_memory(mind->error);
}

static skulk_status prepare_agents(brain *mind, behaviour *const *made) {
    if (mind->busy > 0 || mind->stepping)
        return error_set(mind->error, SKULK_BUSY, "a behaviour cannot be replaced from inside a callback");
    for (uint32_t slot = 0; slot < mind->cast.slots.count; slot++) {
        agent *who = mind->cast.slots.items[slot];
        if (!who || who->kind == NONE) continue;
        if (made[who->kind]) TRY(states_make_room(mind, who, made[who->kind], 0));
    }
    return SKULK_OK;
}

void registry_restart(brain *mind, behaviour *const *old) {
    cast *all = &mind->cast;
    uint64_t newcomers = all->agent_ids.next_serial;
    brain_begin_round(mind);
    mind->busy++;
    for (uint32_t slot = 0; slot < all->slots.count; slot++) {
        agent *who = all->slots.items[slot];
        if (!who || who->kind == NONE || who->serial >= newcomers) continue;
        // One that faults during this reload is still queued to unwind, and waits for the next.
        bool revive = who->is_faulted && !who->is_queued;
        mind->round_work = 0;
        const behaviour *replaced = old ? old[who->kind] : agent_behaviour(mind, who);
        if (replaced || revive)
            states_resettle(mind, who, replaced ? replaced : agent_behaviour(mind, who), revive);
    }
    mind->busy--;
}

skulk_status registry_define(brain *mind, const skulk_behaviour *given, size_t count) {
    if (mind->is_recruiting) return add_recruits(mind, given, count);
    size_t room = mind->behaviours.count + count;
    behaviour **made = memory_zeroed(mind->memory, room, sizeof *made);
    if (!made) return error_no_memory(mind->error);
    bool replaces = false;
    skulk_status status = compile_all(mind, given, count, made, &replaces);
    if (status == SKULK_OK && replaces) status = prepare_agents(mind, made);
    for (uint32_t index = 0; status == SKULK_OK && index < room; index++) {
        if (!made[index]) continue;
        if (index == mind->behaviours.count) mind->behaviours.items[mind->behaviours.count++] = NULL;
        behaviour *old = mind->behaviours.items[index];
        mind->behaviours.items[index] = made[index];
        made[index] = old;
    }
    if (status == SKULK_OK && replaces) registry_restart(mind, made);
    for (size_t index = 0; index < room; index++) behaviour_destroy(mind, made[index]);
    memory_free(mind->memory, made);
    states_settle(mind);
    return status;
}
