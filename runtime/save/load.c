// Loads a save. It restores the save into a cast of its own, and swaps that in only once all of it is good.
#include "brain/agents.h"
#include "brain/orders.h"
#include "brain/registry.h"
#include "brain/states.h"
#include "brain/tracks.h"
#include "brain/values.h"
#include "save/file.h"
#include "save/restore.h"
#include "save/save.h"

_Static_assert((int)V1_MOST_SLOTS <= (int)MOST_AGENTS, "a cast must hold every saved slot");

typedef struct loader {
    brain *mind;
    const load_target *target;
    v1_save save;
    index_array objects; ///< The engine's handles, which the loader holds until the end.
} loader;

static skulk_status recruit_behaviours(brain *mind, v1_list behaviours) {
    TRY(registry_begin_recruiting(mind));
    for (v1_behaviour saved; v1_next_behaviour(&behaviours, &saved);) {
        // Removed agents can do without a script that is gone.
        skulk_status status = registry_recruit(mind, saved.name);
        if (saved.has_living_agent || status == SKULK_NO_MEMORY) TRY(status);
    }
    return SKULK_OK;
}

static skulk_status unpack_objects(loader *loader) {
    brain *mind = loader->mind;
    const v1_save *save = &loader->save;
    const skulk_engine *engine = &mind->engine;
    if (save->object_count == 0) return SKULK_OK;
    if (!engine->unpack)
        return error_set(mind->error, SKULK_UNSUPPORTED,
                         "the save holds scripts' tables; open the scripts before loading it");

    index_array *objects = &loader->objects;
    if (!array_reserve(mind->memory, objects, save->object_count)) return error_no_memory(mind->error);
    TRY(engine->unpack(engine->user, save->object_bytes, save->object_bytes_size, objects->items,
                       save->object_count, mind->error));
    objects->count = save->object_count;
    return SKULK_OK;
}

static void release_objects(loader *loader) {
    for (uint32_t i = 0; i < loader->objects.count; i++)
        values_drop(loader->mind, &(skulk_value){SKULK_OBJECT, {.object = loader->objects.items[i]}});
    array_free(loader->mind->memory, &loader->objects);
}

/// Fills the empty cast that is in place. `old` is the one that it is to replace.
static skulk_status restore_cast(loader *loader, const cast *old) {
    brain *mind = loader->mind;
    const v1_save *save = &loader->save;
    cast *all = &mind->cast;

    all->last_time = all->time = save->time;
    all->time_error = save->time_error;
    all->random.state = save->random_state;
    all->agent_ids = generation_after(old->agent_ids, save->next_agent_serial);
    all->obstacle_ids = generation_after(old->obstacle_ids, save->next_obstacle_serial);
    TRY(agents_reserve(mind, save->slot_count));
    TRY(unpack_objects(loader));

    TRY(nav_create_bare(old->nav, &all->nav, mind->error));
    TRY(restore_nav(mind->memory, all->nav, &save->nav, mind->error));
    nav_forget_changes(all->nav);

    TRY(loader->target->furnish(mind->world));
    TRY(restore_crowd(all->bodies, &save->crowd, save->slot_count, mind->error));
    TRY(restore_agents(mind, save->agents, &loader->objects));
    return restore_messages(mind, save->messages);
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

static skulk_status replace_cast(loader *loader) {
    brain *mind = loader->mind;
    if (!array_reserve(mind->memory, &mind->agent_lineage.cuts, mind->agent_lineage.cuts.count + 1) ||
        !array_reserve(mind->memory, &mind->obstacle_lineage.cuts, mind->obstacle_lineage.cuts.count + 1))
        return error_no_memory(mind->error);
    cast other = {0};
    swap_cast(mind, &other);
    mind->is_loading = true;
    skulk_status status = restore_cast(loader, &other);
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

static void end_busy(brain *mind) {
    if (mind->busy > 0) mind->busy--;
    states_settle(mind);
}

static skulk_status replace_code_and_cast(loader *loader) {
    brain *mind = loader->mind;
    const skulk_engine *engine = &mind->engine;
    if (engine->before_load) TRY(engine->before_load(engine->user, mind->error));

    uint64_t *seed = loader->target->seed;
    uint64_t old_seed = *seed;
    *seed = loader->save.seed;
    skulk_status status = recruit_behaviours(mind, loader->save.behaviours);

    // What those behaviours' files had the host do is done to the old cast.
    end_busy(mind);
    mind->busy++;

    if (status == SKULK_OK) status = replace_cast(loader);
    registry_dismiss_recruits(mind);
    if (status != SKULK_OK) *seed = old_seed;
    if (engine->after_load) engine->after_load(engine->user, status == SKULK_OK);
    return status;
}

skulk_status save_load(brain *mind, const load_target *target, const void *data, size_t size) {
    reader in;
    uint32_t version;
    loader loader = {.mind = mind, .target = target};
    TRY(reader_open(&in, data, size, SAVE_MAGIC, V1_VERSION, "save", &version, mind->error));
    TRY(v1_read_save(&in, &loader.save, mind->error));
    if (loader.save.level_fingerprint != nav_fingerprint(mind->cast.nav))
        return error_set(mind->error, SKULK_BAD_DATA, "the save is from another level");

    mind->busy++;
    skulk_status status = replace_code_and_cast(&loader);
    if (status == SKULK_OK) {
        if (loader.save.last_action_id > mind->last_action) mind->last_action = loader.save.last_action_id;
        registry_restart(mind, NULL);
    }
    release_objects(&loader);
    end_busy(mind);
    return status;
}
