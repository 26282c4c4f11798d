// Reads a save into a cast of its own, trusting nothing, and swaps it in only once all of it is good. save.h
// has the format.
#include "world/save.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/registry.h"
#include "brain/remains.h"
#include "brain/states.h"
#include "brain/tracks.h"
#include "world/world.h"

// Serials and times past these are no game's, and would overflow or lose a step's worth of precision.
#define LARGEST_SERIAL (UINT64_MAX / 4)
#define LATEST_TIME 1e12

typedef struct loader {
    skulk_world *world;
    brain *mind;
    reader in;
    index_array objects;
    ARRAY(uint8_t) flags; // By slot.
    map serials;
} loader;

static skulk_status check(loader *l, bool holds) {
    if (read_check(&l->in, holds)) return SKULK_OK;
    return error_set(l->mind->error, SKULK_BAD_DATA, "the save is damaged: it holds what Skulk never writes");
}

static skulk_agent read_id(loader *l) {
    uint64_t serial = read_u64(&l->in);
    uint32_t slot = read_u32(&l->in);
    read_check(&l->in, serial < l->mind->cast.agent_ids.next_serial);
    return serial ? skulk_engine_agent(l->world, serial, slot) : (skulk_agent){0};
}

static skulk_status read_name(loader *l, uint32_t *out) {
    const char *text = read_text(&l->in);
    *out = NONE;
    TRY(check(l, !text || *text));
    return text ? names_pin(&l->mind->names, text, "a name in the save", out, l->mind->error) : SKULK_OK;
}

static skulk_status read_value(loader *l, bool may_be_object, skulk_value *out) {
    brain *mind = l->mind;
    if (!value_read(&mind->small.allocator, &l->in, mind->cast.agent_ids.mark, out))
        return error_no_memory(mind->error);
    if (out->kind != SKULK_OBJECT) return check(l, true);
    uint32_t index = out->as.object;
    *out = skulk_nil();
    TRY(check(l, may_be_object && index < l->objects.count));
    return values_keep(mind, &(skulk_value){SKULK_OBJECT, {.object = l->objects.items[index]}}, "a field",
                       out);
}

static skulk_status read_behaviours(loader *l) {
    TRY(registry_begin_recruiting(l->mind));
    for (const char *name; (name = read_text(&l->in));) {
        bool is_in_play = read_u8(&l->in) != 0;
        skulk_status status = registry_recruit(l->mind, name);
        // The dead can do without a script that is gone.
        if (is_in_play || status == SKULK_NO_MEMORY) TRY(status);
    }
    return check(l, true);
}

static skulk_status read_objects(loader *l) {
    const skulk_engine *engine = &l->mind->engine;
    uint32_t count = read_count(&l->in, 1), size = read_count(&l->in, 1);
    const void *data = read_raw(&l->in, size);
    TRY(check(l, true));
    if (count == 0) return SKULK_OK;
    if (!engine->unpack)
        return error_set(l->mind->error, SKULK_UNSUPPORTED,
                         "the save holds scripts' tables; open the scripts before loading it");
    if (!array_reserve(l->mind->memory, &l->objects, count)) return error_no_memory(l->mind->error);
    TRY(engine->unpack(engine->user, data, size, l->objects.items, count, l->mind->error));
    l->objects.count = count;
    return SKULK_OK;
}

static skulk_status read_levels(loader *l, agent *who) {
    uint8_t depth = read_u8(&l->in);
    TRY(check(l, depth == 0 || (depth <= MOST_STATE_DEPTH && who->kind != NONE && who->exists)));
    if (who->kind == NONE || !who->exists) return SKULK_OK;
    const behaviour *kind = agent_behaviour(l->mind, who);
    TRY(states_make_room(l->mind, who, kind, depth));
    for (; who->depth < depth; who->depth++) {
        active *level = &who->head->levels[who->depth];
        *level = (active){.entered = !who->is_faulted, .entry = ++who->head->epoch};
        TRY(read_name(l, &level->name));
        TRY(read_name(l, &level->previous));
        level->since = read_finite(&l->in);
        level->state = who->depth == 0 ? 0 : behaviour_state(kind, level->name);
    }
    return check(l, true);
}

// Of the read-only names, only a few are ever stored, and the core relies on their kinds.
static skulk_status check_field(loader *l, const agent *who, const field *entry) {
    skulk_kind kind = entry->value.kind;
    if (entry->name > NAME_TARGET)
        return check(l, kind != SKULK_NIL && ((kind == SKULK_OBJECT && entry->name == NAME_COSTS) ||
                                              fields_check(l->mind, entry->name, &entry->value) == SKULK_OK));
    if (entry->name >= NAME_POSITION && entry->name <= NAME_DESIRED_VELOCITY)
        return check(l, !who->exists && kind == SKULK_POINT);
    if (entry->name == NAME_LAST_SEEN) return check(l, kind == SKULK_POINT);
    return check(l, entry->name == NAME_CAUSE || (entry->name == NAME_STATE_TIME && kind == SKULK_NUMBER));
}

static skulk_status read_fields(loader *l, agent *who) {
    brain *mind = l->mind;
    uint32_t count = read_count(&l->in, 1);
    TRY(check(l, count <= MOST_FIELDS));
    if (!array_reserve(&mind->small.allocator, &who->fields, count)) return error_no_memory(mind->error);
    while (who->fields.count < count) {
        field *entry = &who->fields.items[who->fields.count++];
        *entry = (field){.name = NONE};
        const char *name = read_text(&l->in);
        TRY(check(l, name && *name));
        TRY(names_hold(&mind->names, name, "a name in the save", &entry->name, mind->error));
        entry->from_spawn = read_u8(&l->in) != 0;
        TRY(read_value(l, who->exists, &entry->value));
        TRY(check_field(l, who, entry));
    }
    return SKULK_OK;
}

// Hands a new record to the cast, which frees it should the load fail.
static skulk_status place(loader *l, skulk_agent id, uint8_t flags, uint32_t kind, agent **out) {
    brain *mind = l->mind;
    cast *all = &mind->cast;
    bool exists = flags & SAVED_EXISTS;
    TRY(check(l, id.serial != 0 && !map_find(&l->serials, id.serial) &&
                     (!exists || (id.slot < all->slots.count && !all->slots.items[id.slot]))));
    agent *who =
        map_put(mind->memory, &l->serials, id.serial) ? agents_blank(mind, id.serial, id.slot, kind) : NULL;
    if (!who || (!exists && !remains_add(mind, who))) return error_no_memory(mind->error);
    who->is_final = flags & SAVED_FINAL;
    who->is_faulted = flags & SAVED_FAULTED;
    *out = who;
    if (!exists) return SKULK_OK;
    all->slots.items[id.slot] = who;
    l->flags.items[id.slot] = flags;
    who->exists = true;
    who->has_body = crowd_has(all->bodies, id.slot);
    return senses_add(&all->senses, id.slot, id.serial, who->has_body) ? SKULK_OK
                                                                       : error_no_memory(mind->error);
}

static skulk_status read_agent(loader *l) {
    agent *who;
    uint32_t tag;
    skulk_agent id = read_id(l);
    uint8_t flags = read_u8(&l->in);
    const char *behaviour = read_text(&l->in);
    uint32_t kind = behaviour ? registry_index(l->mind, behaviour) : NONE;
    TRY(check(l, !behaviour || kind != NONE || !(flags & SAVED_EXISTS)));
    TRY(place(l, id, flags, kind, &who));
    TRY(read_name(l, &who->state));
    TRY(read_name(l, &tag));
    if (!who->exists) who->tag = tag;
    who->target = read_id(l);
    TRY(read_levels(l, who));
    return read_fields(l, who);
}

// Makes again what follows from the records: ties, claims and tags.
static skulk_status relate(loader *l, agent *who) {
    brain *mind = l->mind;
    cast *all = &mind->cast;
    uint8_t flags = l->flags.items[who->slot];
    agent *target = agents_find(mind, who->target);
    if (target && target->exists) agents_tie(mind, who, TIE_TARGET, target);
    if (flags & SAVED_CLAIM) TRY(check(l, agents_claim(mind, who, target)));
    who->target_was_seen = flags & SAVED_TARGET_SEEN;
    if (who->has_body) {
        uint32_t goal = crowd_current_order(all->bodies, who->slot).target;
        if (goal < all->slots.count && all->slots.items[goal])
            agents_tie(mind, who, TIE_MOVE, all->slots.items[goal]);
        if (flags & SAVED_TRACK_MOVE) orders_disown(mind, who, true);
        // Its action is not in the save, so it asks for the crossing again.
        if (flags & SAVED_AT_LINK) crowd_finish_link(all->bodies, who->slot, false);
    }
    // Those with a behaviour get theirs when they restart, where a bad value faults one agent and not the
    // load.
    return who->kind == NONE ? fields_apply(mind, who) : SKULK_OK;
}

static skulk_status read_agents(loader *l) {
    cast *all = &l->mind->cast;
    for (uint32_t count = read_count(&l->in, 1); count > 0; count--) TRY(read_agent(l));
    for (uint32_t slot = all->slots.count; slot-- > 0;) {
        if (all->slots.items[slot]) continue;
        TRY(check(l, !crowd_has(all->bodies, slot)));
        all->free_slots.items[all->free_slots.count++] = slot;
    }
    for (uint32_t slot = 0; slot < all->slots.count; slot++)
        if (all->slots.items[slot]) TRY(relate(l, all->slots.items[slot]));
    return SKULK_OK;
}

static skulk_status read_messages(loader *l) {
    for (uint32_t count = read_count(&l->in, 1); count > 0; count--) {
        message draft = {.to = read_id(l)};
        draft.from = read_id(l);
        draft.is_noise = read_u8(&l->in) != 0;
        const char *name = read_text(&l->in);
        TRY(check(l, name && *name));
        TRY(read_value(l, false, &draft.data));
        skulk_status status = messages_send(l->mind, draft, name);
        values_drop(l->mind, &draft.data);
        TRY(status);
    }
    return check(l, l->in.left == 0);
}

static skulk_status read_cast(loader *l, const cast *old) {
    brain *mind = l->mind;
    cast *all = &mind->cast;
    all->last_time = all->time = read_finite(&l->in);
    all->time_error = read_finite(&l->in);
    all->random.state = read_u64(&l->in);
    all->agent_ids = generation_after(old->agent_ids, read_u64(&l->in));
    all->obstacle_ids = generation_after(old->obstacle_ids, read_u64(&l->in));
    uint32_t slot_count = read_u32(&l->in);
    TRY(check(l, all->time >= 0 && all->time <= LATEST_TIME && fabs(all->time_error) < 1e-3 &&
                     slot_count <= MOST_AGENTS && all->agent_ids.next_serial - 1 < LARGEST_SERIAL &&
                     all->obstacle_ids.next_serial - 1 < LARGEST_SERIAL));
    TRY(agents_reserve(mind, slot_count));
    if (!array_reserve(mind->memory, &l->flags, slot_count)) return error_no_memory(mind->error);
    TRY(read_objects(l));
    TRY(nav_create_bare(old->nav, &all->nav, mind->error));
    TRY(nav_read(all->nav, &l->in, mind->error));
    nav_forget_changes(all->nav);
    TRY(world_furnish(l->world));
    TRY(crowd_read(all->bodies, &l->in, slot_count, mind->error));
    TRY(read_agents(l));
    return read_messages(l);
}

static void swap_cast(brain *mind, cast *other) {
    cast held = mind->cast;
    mind->cast = *other;
    *other = held;
    registry_swap_recruits(mind);
}

// The old tracks end as in a reload: their variables close, and their actions are cancelled.
static void retire_cast(brain *mind) {
    for (uint32_t slot = 0; slot < mind->cast.slots.count; slot++) {
        agent *who = mind->cast.slots.items[slot];
        if (!who) continue;
        mind->round_work = 0;
        for (uint32_t depth = who->depth; depth-- > 0;) tracks_cancel(mind, who, depth, true);
        orders_leave_link(mind, who);
    }
}

static skulk_status replace_cast(loader *l) {
    brain *mind = l->mind;
    if (!array_reserve(mind->memory, &mind->agent_lineage.cuts, mind->agent_lineage.cuts.count + 1) ||
        !array_reserve(mind->memory, &mind->obstacle_lineage.cuts, mind->obstacle_lineage.cuts.count + 1))
        return error_no_memory(mind->error);
    cast other = {0};
    swap_cast(mind, &other);
    mind->is_loading = true;
    skulk_status status = read_cast(l, &other);
    mind->is_loading = false;
    if (status == SKULK_OK) {
        swap_cast(mind, &other);
        brain_begin_round(mind);
        retire_cast(mind);
    }
    brain_free_cast(mind);
    swap_cast(mind, &other);
    TRY(status);
    lineage_commit(&mind->agent_lineage, &mind->cast.agent_ids);
    lineage_commit(&mind->obstacle_lineage, &mind->cast.obstacle_ids);
    return SKULK_OK;
}

static skulk_status replace_code_and_cast(loader *l, uint64_t seed) {
    brain *mind = l->mind;
    const skulk_engine *engine = &mind->engine;
    if (engine->before_load) TRY(engine->before_load(engine->user, mind->error));
    uint64_t old_seed = l->world->options.seed;
    l->world->options.seed = seed;
    skulk_status status = read_behaviours(l);
    // What those files had the host do is done to the old cast.
    skulk_engine_set_busy(l->world, false);
    skulk_engine_set_busy(l->world, true);
    if (status == SKULK_OK) status = replace_cast(l);
    registry_dismiss_recruits(mind);
    if (status != SKULK_OK) l->world->options.seed = old_seed;
    if (engine->after_load) engine->after_load(engine->user, status == SKULK_OK);
    return status;
}

skulk_status skulk_world_load(skulk_world *world, const void *data, size_t size) {
    uint32_t version;
    TRY(world_enter_idle(world, "load"));
    NEED(world, data);
    brain *mind = &world->mind;
    loader l = {.world = world, .mind = mind};
    TRY(reader_open(&l.in, data, size, SAVE_MAGIC, SAVE_VERSION, "save", &version, &world->error));
    if (read_u64(&l.in) != nav_fingerprint(world_nav(world)))
        return error_set(&world->error, SKULK_BAD_DATA, "the save is from another level");
    uint64_t seed = read_u64(&l.in), last_action = read_u64(&l.in);
    TRY(check(&l, last_action < LARGEST_SERIAL));

    skulk_engine_set_busy(world, true);
    skulk_status status = replace_code_and_cast(&l, seed);
    if (status == SKULK_OK && last_action > mind->last_action) mind->last_action = last_action;
    if (status == SKULK_OK) registry_restart(mind, NULL);
    for (uint32_t i = 0; i < l.objects.count; i++)
        values_drop(mind, &(skulk_value){SKULK_OBJECT, {.object = l.objects.items[i]}});
    array_free(mind->memory, &l.objects);
    array_free(mind->memory, &l.flags);
    map_free(mind->memory, &l.serials);
    skulk_engine_set_busy(world, false);
    return status;
}
